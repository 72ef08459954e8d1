// Ties a model that was evaluated on tasks to the training run and the dataset behind it.
import { getDataset, type Dataset } from "../../datasets/read-datasets";
import { db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import type { TrainingRun } from "../../training/read-runs";
import { modelOfRun, runsByModel } from "../tournaments/lineage";
import { loadMerges } from "../tournaments/model-names";
import { modelName } from "../tournaments/tournament";
import type { ComparisonRequest } from "./comparison";
import { modelsNamed, recordedModels } from "./sides";

async function trainingRunsOf(models: string[]): Promise<TrainingRun[]> {
  const [runs, merges] = await Promise.all([runsByModel(), loadMerges()]);
  return models.flatMap(
    (model) => runs.get(model) ?? runs.get(merges.get(modelName(model)) ?? modelName(model)) ?? [],
  );
}

/** The one that is named, and those of the training runs that made these models. */
export async function datasetsOf(
  models: string[],
  { dataset, datasetVersion }: Pick<ComparisonRequest, "dataset" | "datasetVersion">,
): Promise<Dataset[]> {
  if (datasetVersion && !dataset) throw new FilmroomError("invalid", "A version needs its dataset's name.");
  const ids = (await trainingRunsOf(models)).map((run) => run.dataset.id);
  if (dataset) {
    const isId = (await db().dataset.count({ where: { id: dataset } })) > 0;
    ids.unshift(isId ? dataset : (await getDataset({ name: dataset, version: datasetVersion })).id);
  }
  return Promise.all([...new Set(ids)].map((id) => getDataset({ id })));
}

/** In lower case. A dataset outlives its trajectories, so those that were deleted count too. */
export async function tasksIn(
  datasets: Dataset[],
): Promise<{ tasks: Set<string>; repositories: Set<string> }> {
  const rows = await db().$queryRaw<{ task: string | null; repository: string | null }[]>`
    WITH trained AS (
      SELECT DISTINCT "trajectoryId" AS id FROM "DatasetTurn"
      WHERE "datasetId" = ANY(${datasets.map(({ id }) => id)}::text[]) AND exclusion IS NULL AND dropped IS NULL)
    SELECT lower(task) AS task, lower(repository) AS repository FROM "Trajectory" JOIN trained USING (id)
    UNION SELECT lower(task), lower(repository) FROM "RememberedTrajectory" JOIN trained USING (id)`;
  return {
    tasks: new Set(rows.flatMap(({ task }) => task ?? [])),
    repositories: new Set(rows.flatMap(({ repository }) => repository ?? [])),
  };
}

/** The model that a student was trained from, if Filmroom trained it. */
export async function baseOf(student: string): Promise<string | undefined> {
  return (await trainingRunsOf([student]))[0]?.settings.model;
}

export interface Evaluation {
  model: string;
  /** Those that its imported runs have an outcome for, and of those, the ones that it resolved. */
  tasks: number;
  resolved: number;
}

/** How far a training run's adapter has been evaluated on tasks. */
export async function evaluationOf(runId: string): Promise<Evaluation> {
  const model = await modelOfRun(runId);
  const [counts] = await db().$queryRaw<[Omit<Evaluation, "model">]>`
    SELECT count(DISTINCT lower(task))::int AS tasks,
      count(DISTINCT lower(task)) FILTER (WHERE outcome = 'resolved')::int AS resolved
    FROM "Trajectory"
    WHERE model = ANY(${await modelsNamed(model, await recordedModels())}::text[]) AND outcome IN ('resolved', 'unresolved')`;
  return { model, ...counts };
}
