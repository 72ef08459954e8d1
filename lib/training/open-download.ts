import { createReadStream, existsSync } from "node:fs";
import { FilmroomError } from "../platform/errors";
import { filesIn, zipOf, type Download } from "../platform/zip";
import { getRun } from "./read-runs";
import { runPath } from "./run-files";

export const RUN_DOWNLOADS = ["adapter", "bundle", "log"] as const;

export async function openRunDownload(id: string, what: (typeof RUN_DOWNLOADS)[number]): Promise<Download> {
  const { status, createdAt } = await getRun(id);
  const location = runPath(id, what === "log" ? "log.txt" : what);
  const isReady = { adapter: status === "done", bundle: status === "waiting", log: true }[what];
  if (!isReady || !existsSync(location)) throw new FilmroomError("not-found", `This run has no ${what}.`);
  const name = `filmroom-${id}-${what}`;
  if (what === "log") return { name: `${name}.txt`, content: createReadStream(location) };
  const entries = filesIn(location, what === "adapter" ? "adapter/" : `filmroom-${id}/`);
  return { name: `${name}.zip`, content: zipOf(entries, new Date(createdAt)) };
}
