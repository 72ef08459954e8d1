import type { Db } from "../db/client";
import { collectionIdIn } from "../db/collection-names";
import type { Prisma } from "../db/generated/client";
import type { JobRunner } from "../db/generated/enums";
import type { JobType } from "./job-type";

export type { JobRunner };

export const QUEUE = "jobs";

/** How long a job may go unclaimed, or its runner silent, before it counts as abandoned. */
export const LEASE_SECONDS = 15;

interface NewJob<Input> {
  title: string;
  input: Input;
  runner: JobRunner;
}

/** Call this inside the transaction that makes the job necessary, so that both happen or neither. */
export async function createJob<Input extends Prisma.InputJsonObject>(
  tx: Db,
  type: JobType<Input, unknown>,
  { title, input, runner }: NewJob<Input>,
): Promise<string> {
  const leaseUntil = new Date(Date.now() + LEASE_SECONDS * 1000);
  const collectionId = await collectionIdIn(tx, input);
  const { id } = await tx.job.create({
    data: { kind: type.kind, unit: type.unit ?? "", title, input, collectionId, runner, leaseUntil },
  });
  if (runner === "worker") await deliver(tx, id);
  return id;
}

/** Asks any worker to take the job. Asking twice is harmless, since a job is claimed under a lease. */
export async function deliver(tx: Db, jobId: string): Promise<void> {
  const executeSql = async (text: string, values: unknown[]) => ({
    rows: await tx.$queryRawUnsafe<unknown[]>(text, ...values),
  });
  const { default: PgBoss } = await import("pg-boss");
  await new PgBoss({ db: { executeSql } }).send(QUEUE, { jobId }, { singletonKey: jobId });
}
