import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import path from "node:path";
import { db } from "../../lib/platform/db/client";
import { writeJsonLines } from "../../lib/platform/files";
import { giveBulkVerdict } from "../../lib/review/bulk-verdict";
import { recordVerdict } from "../../lib/review/record-verdict";
import { countTurns } from "../../lib/trajectory/count-turns";
import { measureFloor } from "./floor";
import type { Report } from "./report";
import { makeRewrites, makeRun } from "./runs";
import type { Site } from "./site";

// Of trajectories. The rest stay pending.
const [APPROVED_WHOLE, READ_BY_TURN] = [0.5, 0.01];

export async function writeRuns(site: Site, from: number, count: number): Promise<string> {
  const file = path.join(site.folder, `runs-${from}.jsonl`);
  await writeJsonLines(
    file,
    each(count, (at) => [makeRun(from + at).document]),
  );
  return file;
}

async function* each<Row>(count: number, rowsOf: (at: number) => Row[]): AsyncGenerator<Row> {
  for (let at = 0; at < count; at++) yield* await Promise.resolve(rowsOf(at));
}

/** Fills the site by the paths that users take, and gives its trajectories' ids. */
export async function populate(site: Site, runs: number, report: Report): Promise<string[]> {
  const file = await writeRuns(site, 0, runs);
  const floor = await measureFloor(file, site.serverUrl);
  const imported = await site.command("import", file, "--collection", "bench");
  const { turns } = await countTurns();
  report.add("JSON a turn, bytes", statSync(file).size / turns);
  report.addCost("import", imported, turns);
  report.add("import, times the floor", imported.seconds / floor);

  const rows = await db().trajectory.findMany({ select: { id: true }, orderBy: { position: "asc" } });
  const ids = rows.map(({ id }) => id);
  const rewrites = path.join(site.folder, "rewrites.jsonl");
  await writeJsonLines(
    rewrites,
    each(runs, (at) => makeRewrites(at).map((rewrite) => ({ trajectory: ids[at], ...rewrite }))),
  );
  report.addCost("import-rewrites", await site.command("import-rewrites", rewrites), turns);
  report.add("flagged turns, %", (100 * (await countTurns()).flagged) / turns);

  await judge(ids);
  return ids;
}

async function judge(ids: string[]): Promise<void> {
  for (const [at, trajectoryId] of ids.entries()) {
    const lot = (at % 100) / 100;
    if (lot < READ_BY_TURN) await readByTurn(trajectoryId);
    else if (lot < READ_BY_TURN + APPROVED_WHOLE) {
      const bulk = { verdict: { decision: "approve" }, withFlagged: false } as const;
      await giveBulkVerdict({ ...bulk, selection: { ids: [trajectoryId] }, requestId: randomUUID() }, "ana");
    }
  }
}

async function readByTurn(trajectoryId: string): Promise<void> {
  for (const { turnIndex, severity } of await db().turnState.findMany({
    where: { trajectoryId, status: "pending" },
  })) {
    const decision =
      severity && severity !== "note"
        ? ({ decision: "reject", reason: "ungrounded" } as const)
        : ({ decision: "approve" } as const);
    await recordVerdict({ requestId: randomUUID(), trajectoryId, turnIndex, ...decision }, "ben");
  }
}
