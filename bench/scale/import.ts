import { statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { withConnection } from "../../lib/platform/db/connection";
import { writeJsonLines } from "../../lib/platform/line-files";
import type { Report } from "./report";
import { makeRun } from "./runs";
import type { Site } from "./site";

export const madeUpRun = (number: number): unknown => makeRun(number).document;

export async function writeRuns(
  folder: string,
  from: number,
  count: number,
  runAt = madeUpRun,
): Promise<string> {
  const file = path.join(folder, `runs-${from}.jsonl`);
  await writeJsonLines(
    file,
    each(count, (at) => [runAt(from + at)]),
  );
  return file;
}

export async function* each<Row>(count: number, rowsOf: (at: number) => Row[]): AsyncGenerator<Row> {
  for (let at = 0; at < count; at++) yield* await Promise.resolve(rowsOf(at));
}

const importedSchema = z.tuple([z.object({ turns: z.number(), finishedAt: z.date() })]);

/**
 * Runs are browsable when the import's job ends, and indexed when the command does. Both count from the command's start.
 * The database must be open already. It is read with plain SQL, since it may be that of an earlier release.
 */
export async function measureImport(site: Site, file: string, report: Report): Promise<number> {
  const began = Date.now();
  const { seconds, peakMegabytes } = await site.command("import", file, "--collection", "bench");
  const { rows } = await withConnection((client) =>
    client.query(
      `SELECT (SELECT sum("turnCount")::int FROM "Trajectory") AS turns, "finishedAt" FROM "Job" WHERE kind = 'import'`,
    ),
  );
  const [{ turns, finishedAt }] = importedSchema.parse(rows);
  const browsable = finishedAt.getTime() - began;
  report.add("turns", turns);
  report.add("JSON a turn, bytes", statSync(file).size / turns);
  report.add("import until browsable, ms a turn", browsable / turns);
  report.add("import until indexed, ms a turn", (1000 * seconds) / turns);
  report.add("import, peak MB", peakMegabytes);
  return browsable / 1000;
}
