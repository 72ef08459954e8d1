import { linkTasks } from "../../curation/describe/link-tasks";
import { batchesOf } from "../../platform/batched";
import { db } from "../../platform/db/client";
import { retireNearCopy } from "../store/duplicates";
import { nearCopiesAmong, type SketchedRun } from "./near-copies";

const [TEXTS_PER_BATCH, RUNS_PER_BATCH] = [1000, 1000];

interface NewRuns {
  task: string | null;
  ids: string[];
}

/**
 * Relates new and changed trajectories to the rest: it links their tasks, and then retires near copies among the runs
 * of each task. Returns how many it retired. A trajectory is stamped last, so this is safe to interrupt.
 */
export async function compareNewRuns(
  signal?: AbortSignal,
  onProgress?: (done: number, tasks: number) => void,
): Promise<number> {
  const texts = await db().$queryRaw<{ hash: string }[]>`
    SELECT DISTINCT "statementHash" AS hash FROM "Trajectory" WHERE NOT "isCompared" AND "statementHash" IS NOT NULL`;
  for (const some of batchesOf(texts, TEXTS_PER_BATCH)) await linkTasks(some.map(({ hash }) => hash));

  const groups = await db().$queryRaw<NewRuns[]>`
    SELECT task, array_agg(id) AS ids FROM "Trajectory" WHERE NOT "isCompared" GROUP BY task`;
  let [retired, done] = [0, 0];
  for (const some of inBatches(groups)) {
    for (const runs of await runsOf(some.flatMap(({ task }) => task ?? [])))
      for await (const { id, keptId } of nearCopiesAmong(runs, patchesDiffer)) {
        signal?.throwIfAborted();
        if (await retireNearCopy(id, keptId)) retired++;
      }
    await db().$executeRaw`
      UPDATE "Trajectory" SET "isCompared" = true WHERE id = ANY(${some.flatMap(({ ids }) => ids)}::text[])`;
    onProgress?.((done += some.length), groups.length);
  }
  return retired;
}

/** Finishes what a stopped import left. One that is still running does that itself. */
export async function finishComparing(): Promise<void> {
  const running = { kind: "import", status: "running", leaseUntil: { gt: new Date() } } as const;
  if ((await db().job.count({ where: running })) === 0) await compareNewRuns();
}

/** By the number of runs, since a task may have one or thousands. */
function* inBatches(groups: NewRuns[]): Generator<NewRuns[]> {
  let [start, runs] = [0, 0];
  for (const [at, { ids }] of groups.entries()) {
    if ((runs += ids.length) < RUNS_PER_BATCH && at < groups.length - 1) continue;
    yield groups.slice(start, at + 1);
    [start, runs] = [at + 1, 0];
  }
}

/** A copy may lack the patch, or space it differently. */
async function patchesDiffer(id: string, otherId: string): Promise<boolean> {
  const [{ patches }] = await db().$queryRaw<[{ patches: number }]>`
    SELECT count(DISTINCT nullif(regexp_replace(submission, '\\s+', '', 'g'), ''))::int AS patches
    FROM "TrajectoryText" WHERE "trajectoryId" IN (${id}, ${otherId})`;
  return patches > 1;
}

/**
 * Each task's runs, those with work on them first and then the richer records. An excluded run is left out, since it
 * may have been excluded for being the copy. So is a game's, which is a fact of its round.
 */
async function runsOf(tasks: string[]): Promise<Iterable<SketchedRun[]>> {
  // Lateral subqueries go by their indexes. Joins would read both tables whole for each batch, if an import has outrun
  // their statistics.
  const rows = await db().$queryRaw<(SketchedRun & { task: string })[]>`
    SELECT t.id, t.task, t."isCompared", t.model, t.cost, t.outcome::text, x.sketch
    FROM unnest(${tasks}::text[]) wanted,
      LATERAL (
        SELECT *, count(*) OVER () AS runs FROM "Trajectory"
        WHERE task = wanted AND "duplicateOf" IS NULL AND "excludedBy" IS NULL AND NOT "isDistinct"
          AND NOT "lacksOriginal" AND "tournamentId" IS NULL AND player IS NULL) t,
      LATERAL (SELECT sketch, tools FROM "TrajectoryText" WHERE "trajectoryId" = t.id LIMIT 1) x
    WHERE t.runs > 1
    ORDER BY t."approvedCount" + t."rejectedCount" + t."disputedCount" DESC, t."pendingCount" DESC, t."turnCount" DESC,
      num_nonnulls(t.model, t.cost, t.outcome, t."exitStatus", t."patchLines", t."failedCommands", x.tools) DESC,
      t.position`;
  const byTask = new Map<string, SketchedRun[]>(tasks.map((task) => [task, []]));
  for (const row of rows) byTask.get(row.task)?.push(row);
  return byTask.values();
}
