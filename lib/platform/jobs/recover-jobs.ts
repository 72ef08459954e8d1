import { db } from "../db/client";
import { deliver, LEASE_SECONDS } from "./queue";

// A job that keeps killing its worker must not do so for ever.
const MOST_CRASHES = 10;

/** Queues again the jobs whose worker died or stopped, and closes those that nobody should resume. */
export async function recoverJobs(): Promise<void> {
  await db().$transaction(async (tx) => {
    // A command's job is not given to a worker, which would go on spending after its user had stopped it.
    await tx.$executeRaw`
      UPDATE "Job" SET status = 'failed', "finishedAt" = now(), error = CASE runner
        WHEN 'command' THEN 'The command that ran this job was stopped. Run it again to finish.'
        ELSE 'The worker died, or lost the database, each time that it ran this job.' END
      WHERE status IN ('queued', 'running') AND "leaseUntil" < now()
        AND (runner = 'command' OR crashes >= ${MOST_CRASHES})`;
    const abandoned = await tx.$queryRaw<{ id: string }[]>`
      UPDATE "Job" SET status = 'queued', "leaseToken" = NULL, crashes = crashes + (status = 'running')::int,
        "leaseUntil" = now() + make_interval(secs => ${LEASE_SECONDS})
      WHERE status IN ('queued', 'running') AND "leaseUntil" < now() RETURNING id`;
    for (const { id } of abandoned) await deliver(tx, id);
  });
}
