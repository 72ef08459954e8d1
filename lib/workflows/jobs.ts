// Reads and controls jobs according to what their kinds declare.
import { rescoreJob } from "../behavior/rescore-request";
import { judgeJob } from "../checks/judge/start-judge";
import { plantJob } from "../checks/planted/measurement";
import { recheckJob } from "../checks/recheck";
import { askJob } from "../curation/questions/start-ask";
import { datasetJob } from "../datasets/freeze/dataset-jobs";
import { rereadJob } from "../import/reread/start-reread";
import { importJob } from "../import/start-import";
import { upgradeJob } from "../import/upgrade/start-upgrade";
import { db } from "../platform/db/client";
import { newestFirst, type Paging } from "../platform/db/paging";
import { applyControl, legalControls } from "../platform/jobs/control-job";
import {
  BASIC_CONTROLS,
  type JobControl,
  type JobControls,
  type JobType,
  type Shortfall,
} from "../platform/jobs/job-type";
import { getJobState, jobStateOf, type JobState } from "../platform/jobs/read-jobs";
import { cancelBatches } from "../platform/llm/stored-batch";
import { playJob } from "../results/play/request";
import { trialJob } from "../review/judge/trial";
import { rewriteJob } from "../rewrite/job/rewrite-request";
import { pilotJob } from "../rewrite/pilot/pilot";
import { trainJob } from "../training/start-run";
import { indexJob } from "../trajectory/search/index-job";

const JOB_TYPES = [
  importJob,
  rereadJob,
  upgradeJob,
  indexJob,
  rescoreJob,
  rewriteJob,
  pilotJob,
  recheckJob,
  judgeJob,
  trialJob,
  plantJob,
  askJob,
  datasetJob,
  trainJob,
  playJob,
];
export type JobKind = (typeof JOB_TYPES)[number]["kind"];

/** Undefined for a kind that another version of Filmroom stored. */
const typeOf = (kind: string): JobType<unknown, unknown> | undefined =>
  JOB_TYPES.find((type) => type.kind === kind);

export const isJobKind = (kind: string): kind is JobKind => typeOf(kind) !== undefined;

const controlsOf = (kind: string): JobControls => typeOf(kind)?.controls ?? BASIC_CONTROLS;

export const JOB_OUTCOMES = ["complete", "cost-cap", "failures"] as const;

export interface JobSummary extends Omit<JobState, "result">, Required<Omit<Shortfall, "budgetReached">> {
  /** How a job whose status is `done` ended. Null for any other status. */
  outcome: (typeof JOB_OUTCOMES)[number] | null;
  /** Those that are legal in its present state. */
  controls: JobControl[];
}

export function summarizeJob(state: JobState): JobSummary {
  const { result, ...job } = state;
  const type = typeOf(job.kind);
  const parsed = job.status === "done" ? type?.result.safeParse(result) : undefined;
  const shortfall = parsed?.success ? type?.summarize?.(parsed.data, job) : undefined;
  const { budgetReached, failedFiles = 0, skipped = 0 } = shortfall ?? {};
  const outcome = budgetReached ? "cost-cap" : job.failed + failedFiles > 0 ? "failures" : "complete";
  return {
    ...job,
    outcome: job.status === "done" ? outcome : null,
    failedFiles,
    skipped,
    controls: legalControls(controlsOf(job.kind), state),
  };
}

export async function getJob(id: string): Promise<JobSummary> {
  return summarizeJob(await getJobState(id));
}

export async function controlJob(id: string, control: JobControl): Promise<void> {
  await applyControl(controlsOf((await getJobState(id)).kind), id, control);
  // A paused job has no runner to do this.
  if (control === "cancel") await cancelBatches(id);
}

export async function recentJobs(paging: Paging): Promise<JobSummary[]> {
  const jobs = await db().job.findMany({ omit: { input: true }, ...newestFirst(paging) });
  return jobs.map(jobStateOf).map(summarizeJob);
}

const [MAX_NOTICES, NOTICE_DAYS] = [5, 3];

/**
 * Jobs that are paused or waiting, and the latest of each kind if it ended incomplete in the last few days. A refused
 * export is not one, since it leaves its dataset as it was.
 */
export async function jobsNeedingAttention(): Promise<JobSummary[]> {
  const candidates = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM "Job" WHERE status = 'paused' OR status = 'running' AND "waitingFor" IS NOT NULL
    UNION SELECT id FROM (SELECT DISTINCT ON (kind) id, "finishedAt" FROM "Job" ORDER BY kind, "createdAt" DESC) latest
      WHERE "finishedAt" > now() - make_interval(days => ${NOTICE_DAYS})
        AND NOT EXISTS (SELECT FROM "Dataset" WHERE "jobId" = latest.id AND manifest IS NOT NULL)`;
  const jobs = await db().job.findMany({
    where: { id: { in: candidates.map(({ id }) => id) }, status: { not: "cancelled" } },
    omit: { input: true },
    orderBy: { createdAt: "desc" },
  });
  return jobs
    .map(jobStateOf)
    .map(summarizeJob)
    .filter(({ outcome }) => outcome !== "complete")
    .slice(0, MAX_NOTICES);
}
