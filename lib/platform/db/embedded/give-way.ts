// How the embedded database tells a job that people are using the pages, so that it takes short steps.
import { z } from "zod";
import { environment } from "../../config";
import { withConnection } from "../connection";

const FLAG = "filmroom.give_way";

/** Merging the usual 4 MB of new words into the search index holds the backend for half a second. */
export const settingsFor = (givingWay: boolean): string =>
  `SET ${FLAG} = ${givingWay}; SET gin_pending_list_limit = ${givingWay ? "'128kB'" : "DEFAULT"}`;

const flagSchema = z.tuple([z.object({ flag: z.string().nullable() })]);

/** Never on a server, where no page waits for a job. */
export async function mustGiveWay(): Promise<boolean> {
  if (environment().DATABASE_URL) return false;
  const { rows } = await withConnection((client) =>
    client.query("SELECT current_setting($1, true) AS flag", [FLAG]),
  );
  return flagSchema.parse(rows)[0].flag === "true";
}
