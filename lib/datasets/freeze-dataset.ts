import { countStaleScores } from "../behavior/read-behavior";
import { db, type Db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { createJob, type JobRunner } from "../platform/jobs/queue";
import { plural } from "../platform/text/plural";
import { requireKnownNames } from "../trajectory/selection-sql";
import { datasetJob } from "./dataset-jobs";
import type { DatasetSettings } from "./settings";
import { previewDataset, turnChoices } from "./turn-choices";

interface JobOptions {
  runner: JobRunner;
  format?: string;
}

interface NamedDataset {
  id: string;
  name: string;
  version: number;
}

/** Pins versions, masks and weights in one statement, and creates the job that writes the samples from them. */
export async function freezeDataset(
  name: string,
  settings: DatasetSettings,
  options: JobOptions,
): Promise<NamedDataset & { jobId: string }> {
  await requireKnownNames(settings.selection);
  await requireTrainedTurns(settings);
  if (settings.weights === "quality" && (await countStaleScores()) > 0) {
    throw new FilmroomError(
      "conflict",
      "Some weights were made under other settings. Re-score first, in Settings or with `filmroom rescore`.",
    );
  }
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${name}))`;
    const version =
      ((await tx.dataset.aggregate({ where: { name }, _max: { version: true } }))._max.version ?? 0) + 1;
    const { id } = await tx.dataset.create({ data: { name, version, settings } });
    await tx.$executeRaw`
      INSERT INTO "DatasetTurn" ("datasetId", "trajectoryId", "turnIndex", version, trained, "approvedAs", "spotCheckId", weight)
      SELECT ${id}, "trajectoryId", "turnIndex", version, trained, "approvedAs", "spotCheckId", weight
      FROM (${turnChoices(settings)}) choices WHERE "hasTrainedTurn" AND NOT "leftOutAsInvalid"`;
    return { id, name, version, jobId: await createDatasetJob(tx, { id, name, version }, options) };
  });
}

export function startExport(dataset: NamedDataset, options: Required<JobOptions>): Promise<string> {
  return db().$transaction((tx) => createDatasetJob(tx, dataset, options));
}

async function createDatasetJob(
  tx: Db,
  { id, name, version }: NamedDataset,
  { runner, format }: JobOptions,
): Promise<string> {
  const title = `${format ? "Export" : "Freeze"} ${name}, version ${version}`;
  const jobId = await createJob(tx, datasetJob, { title, input: { datasetId: id, format }, runner });
  await tx.dataset.update({ where: { id }, data: { jobId } });
  return jobId;
}

async function requireTrainedTurns(settings: DatasetSettings): Promise<void> {
  const { trainedTurns, invalidTurns } = await previewDataset(settings);
  if (trainedTurns > 0) return;
  const advice =
    invalidTurns > 0
      ? `The ${plural(invalidTurns, "turn")} that would are in rounds with an invalid submission, which are left out unless you keep them.`
      : "Approve some rewrites first, or include more turns. Rule-based drafts count only once approved.";
  throw new FilmroomError("conflict", `No turn in this selection would carry loss. ${advice}`);
}
