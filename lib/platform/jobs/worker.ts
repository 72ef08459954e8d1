import { setTimeout as sleep } from "node:timers/promises";
import type PgBoss from "pg-boss";
import { z } from "zod";
import { connectionConfig } from "../db/connection";
import { describeError } from "../errors";
import { log } from "../log";
import type { JobHandler } from "./job-type";
import { QUEUE } from "./queue";
import { recoverJobs } from "./recover-jobs";
import { runJob } from "./run-job";

const JOBS_AT_ONCE = 4;
const POLL_INTERVAL_MS = 500;
const RECOVERY_INTERVAL_MS = 3000;
const UPKEEP_INTERVAL_MS = 5000;
const REPEAT_AFTER_MS = 60_000;

const deliverySchema = z.object({ jobId: z.string() });

/** Runs queued jobs, and `upkeep` every few seconds, until the returned function is called. That hands unfinished jobs back. */
export async function startWorker(
  handlers: JobHandler[],
  upkeep?: (stopping: AbortSignal) => Promise<void>,
): Promise<() => Promise<void>> {
  let last = { cause: "", at: 0 };
  // While the database is away, every poll fails alike.
  const report = (error: unknown): void => {
    const cause = describeError(error);
    if (cause === last.cause && Date.now() - last.at < REPEAT_AFTER_MS) return;
    last = { cause, at: Date.now() };
    log.warn({ cause }, "The worker could not reach its queue");
  };
  const stopping = new AbortController();
  const running = new Set<Promise<void>>();

  // Loaded here, since most commands run their job themselves.
  const { default: Boss } = await import("pg-boss");
  const boss = new Boss({ ...(connectionConfig() as PgBoss.DatabaseOptions), max: 2, schedule: false });
  boss.on("error", (error) => report(error.message));
  await boss.start();
  // The "short" policy keeps one waiting delivery for each job.
  await boss.createQueue(QUEUE, { name: QUEUE, policy: "short" });

  // Not `boss.work`, which leaves its acknowledgement unawaited: losing the database just then would end the process.
  async function takeDelivery(): Promise<void> {
    const [delivery] = running.size < JOBS_AT_ONCE ? await boss.fetch(QUEUE) : [];
    if (!delivery)
      return sleep(POLL_INTERVAL_MS, undefined, { signal: stopping.signal }).catch(() => undefined);
    const { jobId } = deliverySchema.parse(delivery.data);
    const run = runJob(jobId, { handlers, stopping: stopping.signal })
      .catch(report)
      .finally(() => running.delete(run));
    running.add(run);
    // A delivery ends when its job starts, since pg-boss would time a long job out.
    await boss.complete(QUEUE, delivery.id);
  }
  const taking = (async () => {
    while (!stopping.signal.aborted) await takeDelivery().catch(report);
  })();

  let recovering = recoverJobs().catch(report);
  const timer = setInterval(
    () => void (recovering = recovering.then(recoverJobs).catch(report)),
    RECOVERY_INTERVAL_MS,
  );

  const keepingUp = (async () => {
    while (upkeep && (await sleep(UPKEEP_INTERVAL_MS, true, { signal: stopping.signal }).catch(() => false)))
      await upkeep(stopping.signal).catch((error: unknown) => stopping.signal.aborted || report(error));
  })();

  return async () => {
    clearInterval(timer);
    stopping.abort();
    await taking;
    await boss.stop({ timeout: 5000 });
    await Promise.all([recovering, keepingUp, ...running]);
  };
}
