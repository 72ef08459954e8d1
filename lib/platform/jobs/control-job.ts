import { db, type Db } from "../db/client";
import { FilmroomError } from "../errors";
import { deliver, LEASE_SECONDS } from "./queue";

// A runner notices each of these at its next heartbeat. What the job has already saved is kept.

export async function cancelJob(id: string): Promise<void> {
  await db().job.updateMany({
    where: { id, status: { in: ["queued", "running", "paused"] } },
    data: { status: "cancelled", finishedAt: new Date() },
  });
}

export async function pauseJob(id: string): Promise<void> {
  await db().job.updateMany({
    where: { id, status: { in: ["queued", "running"] } },
    data: { status: "paused" },
  });
}

/** Queues a job that is not running for a worker, after `prepare` if that is given. */
export async function resumeJob(id: string, prepare?: (tx: Db) => Promise<unknown>): Promise<void> {
  await db().$transaction(async (tx) => {
    const resumed = await tx.$executeRaw`
      UPDATE "Job" SET status = 'queued', runner = 'worker', error = NULL, "finishedAt" = NULL, crashes = 0,
        "leaseToken" = NULL, "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
      WHERE id = ${id} AND status NOT IN ('queued', 'running') AND ("leaseToken" IS NULL OR "leaseUntil" < now())`;
    if (resumed === 0)
      throw new FilmroomError("conflict", "This job is still at work. Try again in a moment.");
    await prepare?.(tx);
    await deliver(tx, id);
  });
}
