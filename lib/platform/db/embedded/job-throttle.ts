// The embedded database sets a flag while people are using the pages. Jobs read it, and keep their transactions short.
import { z } from "zod";
import { environment } from "../../config";
import { withConnection } from "../connection";

const FLAG = "filmroom.throttle_jobs";

export const throttleSettings = (isThrottling: boolean): string => `SET ${FLAG} = ${isThrottling}`;

const flagSchema = z.tuple([z.object({ flag: z.string().nullable() })]);

/** Always false on a Postgres server, where pages do not wait for jobs. */
export async function shouldThrottleJobs(): Promise<boolean> {
  if (environment().DATABASE_URL) return false;
  const { rows } = await withConnection((client) =>
    client.query("SELECT current_setting($1, true) AS flag", [FLAG]),
  );
  return flagSchema.parse(rows)[0].flag === "true";
}
