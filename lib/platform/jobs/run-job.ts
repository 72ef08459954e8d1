import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { db } from "../db/client";
import type { Job, Prisma } from "../db/generated/client";
import { describeError, FilmroomError } from "../errors";
import type { JobHandler, Progress } from "./job-type";
import { LEASE_SECONDS } from "./queue";

const HEARTBEAT_MS = 400;

interface RunOptions {
  handlers: JobHandler[];
  /** Aborted when this process is stopping. The job is then handed back unfinished. */
  stopping: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Claims a job and runs it under a lease, which is the heartbeat that pg-boss 10 lacks. */
export async function runJob(id: string, { handlers, stopping, onProgress }: RunOptions): Promise<void> {
  const leaseToken = randomUUID();
  const [job] = await db().$queryRaw<Job[]>`
    UPDATE "Job" SET status = 'running', "leaseToken" = ${leaseToken}, "startedAt" = coalesce("startedAt", now()),
      "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${id} AND status = 'queued' RETURNING *`;
  if (!job) return;

  const progress: Progress = { total: job.total, done: job.done, failed: job.failed, cost: job.cost };
  const over = new AbortController();
  const heartbeat = (async () => {
    while (await sleep(HEARTBEAT_MS, true, { signal: over.signal }).catch(() => false)) {
      onProgress?.(progress);
      // If the database is away, carry on: it may be back before the lease runs out.
      if (!(await renewLease(id, leaseToken, progress).catch(() => true))) over.abort();
    }
  })();

  const signal = AbortSignal.any([stopping, over.signal]);
  let ending: Prisma.JobUpdateManyMutationInput;
  try {
    const handler = handlers.find(({ kind }) => kind === job.kind);
    if (!handler)
      throw new FilmroomError("unavailable", `This version of Filmroom cannot run ${job.kind} jobs.`);
    const result = await handler.run(job.input, { id, signal, progress });
    ending = { status: "done", result: result as Prisma.InputJsonValue, finishedAt: new Date() };
  } catch (error) {
    if (!signal.aborted && !(error instanceof FilmroomError)) console.error(error);
    ending = signal.aborted
      ? { status: "queued", leaseUntil: new Date(0) }
      : { status: "failed", error: describeError(error), finishedAt: new Date() };
  }
  over.abort();
  await heartbeat;
  // Progress is saved even for a cancelled job, whose status must stay.
  await db().job.updateMany({ where: { id, leaseToken }, data: progress });
  await db().job.updateMany({ where: { id, leaseToken, status: "running" }, data: ending });
}

/** False once the job has been cancelled or given to another runner. */
async function renewLease(
  id: string,
  leaseToken: string,
  { total, done, failed, cost }: Progress,
): Promise<boolean> {
  const renewed = await db().$executeRaw`
    UPDATE "Job" SET total = ${total}, done = ${done}, failed = ${failed}, cost = ${cost},
      "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${id} AND "leaseToken" = ${leaseToken} AND status = 'running'`;
  return renewed > 0;
}
