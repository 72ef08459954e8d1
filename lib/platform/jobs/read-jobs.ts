import { db } from "../db/client";
import type { Job } from "../db/generated/client";
import type { JobStatus } from "../db/generated/enums";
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
  secondsTaken: number | null;
  secondsLeft: number | null;
}

const omit = { input: true, result: true } as const;

export async function getJob(id: string): Promise<JobSummary> {
  const job = await db().job.findUnique({ where: { id }, omit });
  if (!job) throw new FilmroomError("not-found", `There is no job ${id}.`);
  return summarize(job);
}

export async function jobInput<Input>(type: JobType<Input, unknown>, id: string): Promise<Input> {
  return type.input.parse((await db().job.findUniqueOrThrow({ where: { id } })).input);
}

export async function recentJobs(take: number): Promise<JobSummary[]> {
  const jobs = await db().job.findMany({ omit, orderBy: { createdAt: "desc" }, take });
  return jobs.map(summarize);
}

/** The result of a job that is over. If it has none, throws the reason. */
export async function jobResult<Result>(type: JobType<unknown, Result>, id: string): Promise<Result> {
  const { status, result, error } = await db().job.findUniqueOrThrow({ where: { id } });
  if (status === "done") return type.result.parse(result);
  throw new FilmroomError("unavailable", error ?? "The job was cancelled.");
}

function summarize(job: Omit<Job, keyof typeof omit>): JobSummary {
  const { id, kind, title, status, error, total, done, failed, cost, startedAt, finishedAt } = job;
  const secondsTaken = startedAt && ((finishedAt ?? new Date()).getTime() - startedAt.getTime()) / 1000;
  const settled = done + failed;
  const secondsLeft =
    status === "running" && secondsTaken && settled > 0
      ? (secondsTaken / settled) * Math.max(0, total - settled)
      : null;
  return {
    id,
    kind,
    title,
    unit: job.unit,
    status,
    error,
    total,
    done,
    failed,
    cost,
    secondsTaken,
    secondsLeft,
    createdAt: job.createdAt.toISOString(),
  };
}
