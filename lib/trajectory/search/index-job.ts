// When the index is built: after a command that changed text, and by the worker whenever it finds entries missing.
import { z } from "zod";
import { db } from "../../platform/db/client";
import { BASIC_CONTROLS, defineJob, handle } from "../../platform/jobs/job-type";
import { createJob, type JobRunner } from "../../platform/jobs/queue";
import { COMMAND_STOPPED } from "../../platform/jobs/recover-jobs";
import { toUserError } from "../../platform/outages";
import { indexTrajectories } from "./build-index";
import { countUnindexed } from "./search-index";

/** Fewer trajectories take a second or so. They are indexed without a job, so that edits do not fill the Jobs page. */
export const MIN_FOR_A_JOB = 200;
const MINUTES_AFTER_A_STOP = 10;

export const indexJob = defineJob({
  kind: "index",
  unit: "trajectories",
  input: z.strictObject({}),
  result: z.object({ indexed: z.number() }),
  controls: BASIC_CONTROLS,
});

export const indexHandler = handle(indexJob, async (_, { signal, progress }) => {
  progress.total = progress.done + (await countUnindexed());
  await indexTrajectories(signal, (size) => {
    progress.done += size;
    progress.total = Math.max(progress.total, progress.done);
  });
  progress.total = progress.done;
  return { indexed: progress.done };
});

/** Indexes a few trajectories at once. For more, it returns the id of a new job. */
export async function startIndexing(runner: JobRunner, signal?: AbortSignal): Promise<string | null> {
  const count = await countUnindexed();
  if (count === 0) return null;
  if (count < MIN_FOR_A_JOB) {
    try {
      await indexTrajectories(signal);
      return null;
    } catch (error) {
      // Any other failure gets a job, which shows its error and is not tried again every few seconds.
      if (signal?.aborted || toUserError(error)) throw error;
    }
  }
  return db().$transaction(async (tx) => {
    // Such as one that a restore paused. The new job does its work.
    await tx.job.updateMany({
      where: { kind: indexJob.kind, status: "paused" },
      data: { status: "cancelled", finishedAt: new Date() },
    });
    return createJob(tx, indexJob, { title: "Index for search", input: {}, runner });
  });
}

/** For the worker to call every few seconds. An import goes first, and a job that was cancelled or failed gets a rest. */
export async function keepIndexed(signal?: AbortSignal): Promise<void> {
  const [reasonToWait] = await db().$queryRaw<unknown[]>`
    SELECT 1 FROM "Job" WHERE kind IN ('import', ${indexJob.kind}) AND status IN ('queued', 'running')
      OR kind = ${indexJob.kind} AND status <> 'done' AND error IS DISTINCT FROM ${COMMAND_STOPPED}
        AND "leaseUntil" > now() - make_interval(mins => ${MINUTES_AFTER_A_STOP})
    LIMIT 1`;
  if (!reasonToWait) await startIndexing("worker", signal);
}
