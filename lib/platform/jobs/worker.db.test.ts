import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { db } from "../db/client";
import { FilmroomError } from "../errors";
import { handle, type JobContext } from "./job-type";
import { cancelJob } from "./control-job";
import { createJob, type JobRunner } from "./queue";
import { getJob, jobResult } from "./read-jobs";
import { recoverJobs } from "./recover-jobs";
import { startWorker } from "./worker";

const doubling = { kind: "double", input: z.object({ n: z.number() }), result: z.number() };

const create = (runner: JobRunner = "worker") =>
  db().$transaction((tx) => createJob(tx, doubling, { title: "Double", input: { n: 21 }, runner }));
const statusOf = (id: string) => expect.poll(async () => (await getJob(id)).status);
const abandon = (id: string) =>
  db().job.update({ where: { id }, data: { status: "running", leaseUntil: new Date(0) } });

async function work(
  run: (input: { n: number }, job: JobContext) => Promise<number> = async ({ n }) => n * 2,
) {
  const stop = await startWorker([handle(doubling, run)]);
  onTestFinished(stop);
  return stop;
}

async function untilAborted(_: unknown, { signal, progress }: JobContext): Promise<number> {
  progress.done = 7;
  await once(signal, "abort");
  throw signal.reason;
}

test("two workers run a queued job once", async () => {
  let runs = 0;
  for (let worker = 0; worker < 2; worker++) await work(async ({ n }) => (runs++, n * 2));
  const id = await create();
  await statusOf(id).toBe("done");
  expect([await jobResult(doubling, id), runs]).toEqual([42, 1]);
});

test("a failed job says why", async () => {
  await work(() => Promise.reject(new FilmroomError("unavailable", "The disk is full.")));
  const id = await create();
  await statusOf(id).toBe("failed");
  await expect(jobResult(doubling, id)).rejects.toThrow("The disk is full.");
});

test("cancelling stops a running job and keeps its progress", async () => {
  let signal: AbortSignal | undefined;
  await work((input, job) => ((signal = job.signal), untilAborted(input, job)));
  const id = await create();
  await statusOf(id).toBe("running");
  await cancelJob(id);
  await expect.poll(() => signal?.aborted).toBe(true);
  await expect.poll(() => getJob(id)).toMatchObject({ status: "cancelled", done: 7 });
});

test("a stopping worker hands its job to the next, with its progress", async () => {
  const stop = await work(untilAborted);
  const id = await create();
  await statusOf(id).toBe("running");
  await stop();
  await work(async (_, { progress }) => progress.done);
  await statusOf(id).toBe("done");
  expect(await jobResult(doubling, id)).toBe(7);
});

test("a dead worker's job is resumed, but a dead command's is closed", async () => {
  const [ofWorker, ofCommand] = [await create("command"), await create("command")];
  await db().job.update({ where: { id: ofWorker }, data: { runner: "worker" } });
  await Promise.all([abandon(ofWorker), abandon(ofCommand)]);
  await work();
  await recoverJobs();
  await statusOf(ofWorker).toBe("done");
  expect(await getJob(ofCommand)).toMatchObject({
    status: "failed",
    error: expect.stringContaining("was stopped"),
  });
});

test("a worker outlives a database that fails just as it acknowledges a delivery", async () => {
  const unhandled = vi.fn();
  process.on("unhandledRejection", unhandled);
  onTestFinished(() => void process.off("unhandledRejection", unhandled));
  await work();
  await db().$executeRaw`ALTER TABLE pgboss.job ADD CONSTRAINT refuse CHECK (state <> 'completed') NOT VALID`;
  onTestFinished(async () => void (await db().$executeRaw`ALTER TABLE pgboss.job DROP CONSTRAINT refuse`));
  await statusOf(await create()).toBe("done");
  await statusOf(await create()).toBe("done");
  expect(unhandled).not.toHaveBeenCalled();
});
