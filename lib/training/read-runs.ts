import { z } from "zod";
import { COMMAND_FORMS } from "../datasets/settings";
import { db, type Db } from "../platform/db/client";
import type { Prisma } from "../platform/db/generated/client";
import { newestFirst, type Paging } from "../platform/db/paging";
import { FilmroomError } from "../platform/errors";
import { jobStateOf, type JobState } from "../platform/jobs/read-jobs";
import { storedResultSchema, withSafeServing, type RunResult, type TrainingStep } from "./result";
import { BACKEND_NAMES, runSettingsSchema, type BackendName, type RunSettings } from "./settings";

/** A bundle is `waiting` until its results are imported. */
export type RunStatus = JobState["status"] | "waiting";

export interface TrainingRun {
  id: string;
  dataset: { id: string; name: string; version: number; parentVersion: number | null };
  preset: string;
  backend: BackendName;
  commands: (typeof COMMAND_FORMS)[number];
  settings: RunSettings;
  status: RunStatus;
  job: JobState;
  phase: string | null;
  notices: string[];
  secondsLeft: number | null;
  lastStep: TrainingStep | null;
  result: RunResult | null;
  createdAt: string;
}

const MAX_CHART_POINTS = 400;

const include = {
  dataset: { select: { id: true, name: true, version: true, parentVersion: true } },
  job: true,
  steps: { orderBy: { step: "desc" }, take: 1, omit: { runId: true } },
} satisfies Prisma.RunInclude;

export async function listRuns(
  where: { datasetId?: string; jobId?: string } = {},
  paging?: Paging,
): Promise<TrainingRun[]> {
  return (await db().run.findMany({ where, include, ...newestFirst(paging) })).map(parseRun);
}

export async function getRun(id: string): Promise<TrainingRun> {
  const row = await db().run.findUnique({ where: { id }, include });
  if (!row) throw noSuchRun(id);
  return parseRun(row);
}

export const noSuchRun = (id: string) => new FilmroomError("not-found", `There is no training run ${id}.`);

export type RunOutline = Pick<TrainingRun, "id" | "status"> & { datasetId: string; backend: string };

/** For use in a transaction, whose one connection cannot load several relations at once. */
export async function outlineRuns(
  tx: Db,
  where: { id: string } | { datasetId: string },
): Promise<RunOutline[]> {
  const rows = await tx.run.findMany({ where, include: { job: true }, ...newestFirst() });
  return rows.map((row) => ({
    id: row.id,
    datasetId: row.datasetId,
    backend: row.backend,
    status: statusOf(row),
  }));
}

function statusOf({ result, job }: { result: unknown; job: Pick<JobState, "status"> }): RunStatus {
  return result ? "done" : job.status === "done" ? "waiting" : job.status;
}

/** For a chart: a long run's steps are averaged into a few hundred points. */
export function loadCurve(id: string): Promise<TrainingStep[]> {
  return db().$queryRaw<TrainingStep[]>`
    SELECT max(step) AS step, avg(loss) AS loss, avg("learningRate") AS "learningRate",
      avg("tokensPerSecond") AS "tokensPerSecond"
    FROM "RunStep" WHERE "runId" = ${id}
    GROUP BY (step - 1) / (SELECT (max(step) - 1) / ${MAX_CHART_POINTS}::int + 1 FROM "RunStep" WHERE "runId" = ${id})
    ORDER BY 1`;
}

function parseRun(row: Prisma.RunGetPayload<{ include: typeof include }>): TrainingRun {
  const { id, dataset, preset, phase, notices, secondsLeft } = row;
  const settings = runSettingsSchema.parse(row.settings);
  const result = row.result === null ? null : withSafeServing(storedResultSchema.parse(row.result), settings);
  return {
    ...{ id, dataset, preset, phase, notices, secondsLeft, settings, result },
    backend: z.enum(BACKEND_NAMES).parse(row.backend),
    commands: z.enum(COMMAND_FORMS).parse(row.commands),
    status: statusOf(row),
    job: jobStateOf(row.job),
    lastStep: row.steps[0] ?? null,
    createdAt: row.createdAt.toISOString(),
  };
}
