import { z } from "zod";
import { db } from "../../platform/db/client";
import { getRun, listRuns, type TrainingRun } from "../../training/read-runs";
import { runIdSchema } from "../../training/run-files";
import { loadMerges, modelNameSchema } from "./model-names";
import type { Tournament } from "./tournament";

export const linkSchema = z.object({ name: modelNameSchema, runId: runIdSchema.nullable() });

/**
 * The name that a training run's adapter is served under. A player with this name is linked to the training run
 * automatically.
 */
export const servedName = (runId: string): string => `filmroom-${runId}`;

export interface Lineage {
  run: Pick<TrainingRun, "id" | "dataset" | "status">;
  /** The given tournaments that the model played in, and whose turns are also in its training data. */
  leaked: Pick<Tournament, "id" | "name">[];
}

export async function linkToRun({ name, runId }: z.infer<typeof linkSchema>): Promise<void> {
  if (runId) await getRun(runId);
  await db().$transaction(async (tx) => {
    const aliases = [...(await loadMerges(tx))].flatMap(([alias, into]) => (into === name ? alias : []));
    await tx.modelRun.deleteMany({ where: { name: { in: [name, ...aliases] } } });
    if (runId) await tx.modelRun.create({ data: { name, runId } });
  });
}

/** Maps each model to the training run that made it. A manual link takes precedence over a served name. */
export async function runsByModel(): Promise<Map<string, TrainingRun>> {
  const [runs, links, merged] = await Promise.all([listRuns(), db().modelRun.findMany(), loadMerges()]);
  const named = [
    ...runs.map((run) => ({ name: servedName(run.id), run })),
    ...links.flatMap(({ name, runId }) =>
      runs.filter(({ id }) => id === runId).map((run) => ({ name, run })),
    ),
  ];
  return new Map(named.map(({ name, run }) => [merged.get(name) ?? name, run]));
}

/** The name that a run's adapter plays under. */
export async function modelOfRun(runId: string): Promise<string> {
  return [...(await runsByModel())].findLast(([, run]) => run.id === runId)?.[0] ?? servedName(runId);
}

export async function lineageOf(model: string, tournaments: Tournament[]): Promise<Lineage | null> {
  const run = (await runsByModel()).get(model);
  if (!run) return null;
  const played = tournaments.filter(({ players }) => players.some((player) => player.model === model));
  const leaked = await db().$queryRaw<Lineage["leaked"]>`
    SELECT id, name FROM "Tournament" o WHERE id = ANY(${played.map(({ id }) => id)}::text[]) AND EXISTS (
      SELECT 1 FROM "Trajectory" t JOIN "DatasetTurn" d ON d."trajectoryId" = t.id
      WHERE t."tournamentId" = o.id AND d."datasetId" = ${run.dataset.id} AND d.exclusion IS NULL AND d.dropped IS NULL)
    ORDER BY name`;
  return { run: { id: run.id, dataset: run.dataset, status: run.status }, leaked };
}
