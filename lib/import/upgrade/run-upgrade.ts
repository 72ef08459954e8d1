import { loadScoring, scoringStamp, type Scoring } from "../../behavior/settings";
import { rescoreTrajectory } from "../../behavior/store-behavior";
import { refreshDerived } from "../../checks/refresh-derived";
import { describeRun, DESCRIPTION_VERSION, withEarlierTask } from "../../curation/describe/describe-run";
import { db } from "../../platform/db/client";
import type { Trajectory } from "../../platform/db/generated/client";
import { describeError } from "../../platform/errors";
import { handle } from "../../platform/jobs/job-type";
import { log } from "../../platform/log";
import { isDatabaseLost, isDiskFull } from "../../platform/outages";
import { formatCount } from "../../platform/text/plural";
import { loadTranscript } from "../../trajectory/load-transcript";
import { sourceLabels, sourceOutcome } from "../labels/source-labels";
import { matchReports } from "../outcomes/match-reports";
import { compareNewRuns } from "../same-run/compare-new";
import { sketchOf } from "../same-run/sketch";
import { unpackSource } from "../store/source-record";
import { addSourceLabels } from "../store/store-trajectories";
import { DESCRIBED_BY_OLDER_RULES, upgradeJob } from "./start-upgrade";

const BATCH = 100;

/** Gives stored trajectories what an import would today. Their turns stay as they were read. */
export const upgradeHandler = handle(upgradeJob, async (_, { signal, progress }) => {
  const total = await db().trajectory.count({ where: DESCRIBED_BY_OLDER_RULES });
  Object.assign(progress, { done: 0, failed: 0, total });
  for (let after = 0; ;) {
    const scoring = await loadScoring();
    const batch = await db().trajectory.findMany({
      where: { ...DESCRIBED_BY_OLDER_RULES, position: { gt: after } },
      orderBy: { position: "asc" },
      take: BATCH,
    });
    if (batch.length === 0) break;
    for (const row of batch) {
      signal.throwIfAborted();
      try {
        await upgradeStored(row, scoring);
        progress.done++;
      } catch (error) {
        if (isDatabaseLost(error) || isDiskFull(error)) throw error;
        log.warn({ trajectory: row.id, cause: describeError(error) }, "A trajectory could not be updated");
        // Otherwise every command would start this job again.
        await db().trajectory.updateMany({
          where: { id: row.id },
          data: { describedWith: DESCRIPTION_VERSION },
        });
        progress.failed++;
      }
      after = row.position;
    }
  }
  const duplicates = await compareNewRuns(signal, (done, tasks) => {
    progress.waitingFor = `Comparing the runs of each task: ${formatCount(done)} of ${formatCount(tasks)}.`;
  });
  progress.waitingFor = "Updating outcomes and findings.";
  // A report may have come before these runs had their tasks.
  await matchReports();
  await refreshDerived();
  return { described: progress.done, duplicates };
});

async function upgradeStored(row: Trajectory, scoring: Scoring): Promise<void> {
  const { id, name, format, source: path, describedWith } = row;
  const [run, document] = await Promise.all([loadTranscript(id), storedDocument(row)]);
  const origin = { name, path, document, secrets: run.secrets };
  const description = withEarlierTask(describeRun({ ...run, format }, origin), row);
  // First, since the description stamps the trajectory.
  if (row.scoredWith !== scoringStamp(scoring)) await rescoreTrajectory(id, scoring, description.repository);
  await db().$transaction(async (tx) => {
    // An import may have given it other turns meanwhile.
    const { count } = await tx.trajectory.updateMany({ where: { id, describedWith }, data: description });
    if (count === 0) return;
    await tx.trajectoryText.updateMany({ where: { trajectoryId: id }, data: { sketch: sketchOf(run) } });
    await addSourceLabels(tx, [{ id, labels: sourceLabels(document) }]);
    const outcome = sourceOutcome(document);
    if (outcome) await tx.trajectory.updateMany({ where: { id, outcome: null }, data: { outcome } });
  });
}

async function storedDocument({ id, sourceHash }: Trajectory): Promise<unknown> {
  const source = await db().source.findFirst({
    where: sourceHash ? { contentHash: sourceHash } : { trajectoryId: id },
    orderBy: { contentHash: "asc" },
  });
  return source && unpackSource(source.gzip).document;
}
