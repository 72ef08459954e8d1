import { db } from "../db/client";
import type { Job } from "../db/generated/client";
import type { JobStatus } from "../db/generated/enums";
import { newestFirst, type Paging } from "../db/paging";
import { FilmroomError } from "../errors";
import type { JobType, Progress } from "./job-type";

export interface JobSummary extends Progress {
  id: string;
  kind: string;
  title: string;
  unit: string;
  status: JobStatus;
  error: string | null;
  createdAt: string;
  seconds: number;
  /** Queued, running, or still finishing its calls after a pause. */
  isAtWork: boolean;
  readAt: number;
}

const omit = { input: true, result: true } as const;

export async function getJob(id: string): Promise<JobSummary> {
  const job = await db().job.findUnique({ where: { id }, omit });
  if (!job) throw new FilmroomError("not-found", `There is no job ${id}.`);
  return summarizeJob(job);
}

export async function jobInput<Input>(type: JobType<Input, unknown>, id: string): Promise<Input> {
  return type.input.parse((await db().job.findUniqueOrThrow({ where: { id } })).input);
}

export async function recentJobs(paging: Paging): Promise<JobSummary[]> {
  return (await db().job.findMany({ omit, ...newestFirst(paging) })).map(summarizeJob);
}

/** As it was stored, whatever the job's kind. */
export async function storedResult(id: string): Promise<unknown> {
  return (await db().job.findUnique({ where: { id }, select: { result: true } }))?.result ?? null;
}

/** The result of a job that is over. If it has none, throws the reason. */
export async function jobResult<Result>(type: JobType<unknown, Result>, id: string): Promise<Result> {
  const { status, result, error } = await db().job.findUniqueOrThrow({ where: { id } });
  if (status === "done") return type.result.parse(result);
  throw new FilmroomError("unavailable", error ?? "The job was cancelled.");
}

export function summarizeJob(job: Omit<Job, keyof typeof omit>): JobSummary {
  const { id, kind, title, unit, status, error, total, done, failed, cost, seconds, leaseToken, leaseUntil } =
    job;
  const readAt = Date.now();
  const hasRunner = leaseToken !== null && (leaseUntil?.getTime() ?? 0) > readAt;
  const isAtWork = status === "queued" || status === "running" || hasRunner;
  return {
    id,
    kind,
    title,
    unit,
    status,
    error,
    total,
    done,
    failed,
    cost,
    seconds,
    isAtWork,
    readAt,
    createdAt: job.createdAt.toISOString(),
  };
}
