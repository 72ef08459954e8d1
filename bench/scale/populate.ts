import { randomUUID } from "node:crypto";
import path from "node:path";
import { db } from "../../lib/platform/db/client";
import { writeJsonLines } from "../../lib/platform/line-files";
import { endSpotCheck } from "../../lib/review/spot-checks/end-spot-check";
import { startSpotCheck } from "../../lib/review/spot-checks/start-spot-check";
import { applyChange } from "../../lib/review/verdicts/apply-change";
import { giveBulkVerdict } from "../../lib/review/verdicts/bulk-verdict";
import { recordVerdict } from "../../lib/review/verdicts/record-verdict";
import { countTurns } from "../../lib/turns/count-turns";
import { isFlagging } from "../../lib/turns/severity";
import { measureFloor } from "./floor";
import { each, measureImport } from "./import";
import type { Report } from "./report";
import { makeRewrites, TEACHERS } from "./runs";
import type { Site } from "./site";

// Of every hundred trajectories. The rest stay pending.
const [READ_BY_TURN, APPROVED_IN_BULK] = [1, 40];

/** Fills the site by the paths that users take, and gives its trajectories' ids. */
export async function populate(site: Site, file: string, report: Report): Promise<string[]> {
  const floor = await measureFloor(file, site.serverUrl);
  report.add("import until browsable, times the floor", (await measureImport(site, file, report)) / floor);
  const { turns } = await countTurns();

  const rows = await db().trajectory.findMany({ select: { id: true }, orderBy: { position: "asc" } });
  const ids = rows.map(({ id }) => id);
  // Two at once, since this is the longest step.
  await Promise.all([0, 1].map((half) => addRewrites(site, ids, half)));
  report.add("flagged turns, %", (100 * (await countTurns()).flagged) / turns);

  await judge(ids);
  return ids;
}

async function addRewrites(site: Site, ids: string[], half: number): Promise<void> {
  const file = path.join(site.folder, `rewrites-${half}.jsonl`);
  const rowsOf = (at: number) =>
    at % 2 === half ? makeRewrites(at).map((rewrite) => ({ trajectory: ids[at], ...rewrite })) : [];
  await writeJsonLines(file, each(ids.length, rowsOf));
  await site.command("import-rewrites", file);
}

async function judge(ids: string[]): Promise<void> {
  for (let start = 0; start < ids.length; start += 100) {
    const hundred = ids.slice(start, start + 100);
    for (const id of hundred.splice(0, READ_BY_TURN)) await readByTurn(id);
    const selection = { ids: hundred.splice(0, APPROVED_IN_BULK) };
    await giveBulkVerdict(
      { selection, verdict: { decision: "approve" }, withFlagged: false, requestId: randomUUID() },
      "ana",
    );
  }
  await passSpotCheck();
}

async function passSpotCheck(): Promise<void> {
  const batch = { selection: { teacher: TEACHERS[0] }, withFlagged: false };
  const spotCheck = await startSpotCheck({ batch, tolerance: 0.05, allowedDefects: 0 }, "ana");
  const drawn = await db().spotCheckTurn.findMany({ where: { spotCheckId: spotCheck, draw: { not: null } } });
  const queue = { selection: {}, order: "trajectory", spotCheck } as const;
  for (const { trajectoryId, turnIndex, version, plantedKind } of drawn) {
    const verdict = plantedKind
      ? ({ decision: "reject", reason: "other" } as const)
      : ({ decision: "approve" } as const);
    const step = { kind: "verdict", version, verdict } as const;
    await applyChange({ requestId: randomUUID(), trajectoryId, turnIndex, queue, step }, "ben");
  }
  await endSpotCheck(spotCheck);
}

async function readByTurn(trajectoryId: string): Promise<void> {
  for (const { turnIndex, severity } of await db().turnState.findMany({
    where: { trajectoryId, status: "pending" },
  })) {
    const decision = isFlagging({ severity })
      ? ({ decision: "reject", reason: "ungrounded" } as const)
      : ({ decision: "approve" } as const);
    await recordVerdict({ requestId: randomUUID(), trajectoryId, turnIndex, ...decision }, "ben");
  }
}
