import { countStaleScores } from "../../behavior/read-behavior";
import type { CollectionFunnels } from "../../curation/collections/funnel";
import { funnelsBehind } from "../../curation/collections/read-collection";
import { compareNewRuns } from "../../import/same-run/compare-new";
import { db, sql, type Db, type Sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { createJob, type JobRunner } from "../../platform/jobs/queue";
import { formatCount } from "../../platform/text/plural";
import { requireKnownNames } from "../../trajectory/selection/known-names";
import { datasetLabel, type DatasetName } from "../dataset-label";
import { EXCLUSION_NAMES } from "../exclusions";
import type { ExportOptions } from "../export/export-options";
import { requireWeightsKept } from "../export/write-export";
import type { Dataset } from "../read-datasets";
import { cutAll } from "../samples/cut/cut-all";
import { SampleStatsCollector } from "../samples/cut/sample-stats";
import { whyNoSamples } from "../samples/no-samples";
import type { DatasetSettings } from "../settings";
import type { Student } from "../student/student";
import { settingsFor } from "../student/student-settings";
import { studentNamed } from "../student/tokenizers";
import { datasetJob } from "./dataset-jobs";
import { countChoices, turnChoices } from "./turn-choices";

export interface JobOptions {
  runner: JobRunner;
  exporting?: ExportOptions;
}

interface NewDataset {
  name: string;
  settings: DatasetSettings;
  funnels: CollectionFunnels[];
  controlOf?: string;
  parentVersion?: number;
}

type Counted = Awaited<ReturnType<typeof countChoices>>;
type NamedDataset = DatasetName & { id: string };
export type Frozen = NamedDataset & { jobId: string };

/** Pins versions, masks and weights in one statement, and creates the job that writes the samples from them. */
export async function freezeDataset(
  name: string,
  given: DatasetSettings,
  options: JobOptions,
): Promise<Frozen> {
  await requireKnownNames(given.selection);
  // An import that is running, or was stopped, has not linked its tasks yet, and splits and hold-outs go by those.
  await compareNewRuns();
  const counted = await countChoices(turnChoices(given));
  requireTrainedTurns(counted);
  const student = await studentNamed(given.tokenizer);
  const settings = settingsFor(student, given);
  if (settings.weights === "quality" && (await countStaleScores()) > 0) {
    throw new FilmroomError(
      "conflict",
      "Some weights were made under other settings. Re-score first, in Settings or with `filmroom rescore`.",
    );
  }
  await requireSample(settings, student, counted);
  const funnels = await funnelsBehind(settings.selection);
  return db().$transaction((tx) => pin(tx, { name, settings, funnels }, turnChoices(settings), options));
}

export async function pin(tx: Db, dataset: NewDataset, choices: Sql, options: JobOptions): Promise<Frozen> {
  const { name, parentVersion } = dataset;
  const columns = sql`"trajectoryId", "turnIndex", version, exclusion, "approvedAs", "spotCheckId", weight`;
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${name}))`;
  const [{ version }] = await tx.$queryRaw<[{ version: number }]>`
    SELECT coalesce(max(version), 0) + 1 AS version
    FROM (SELECT name, version FROM "Dataset" UNION ALL SELECT name, version FROM "DeletedDataset") used WHERE name = ${name}`;
  const { id } = await tx.dataset.create({ data: { ...dataset, version } });
  await tx.$executeRaw`
    INSERT INTO "DatasetTurn" ("datasetId", ${columns}, "textHash", "judgeStatus") SELECT ${id}, ${columns}, r."textHash",
      CASE WHEN j.passed THEN 'passed' WHEN NOT j.passed THEN 'faulted' WHEN version IS NOT NULL THEN 'unjudged' END::"JudgeStatus"
    FROM (${choices}) choices LEFT JOIN "Rewrite" r USING ("trajectoryId", "turnIndex", version)
    LEFT JOIN "Judgement" j USING ("trajectoryId", "turnIndex", version)`;
  return {
    id,
    name,
    version,
    jobId: await createDatasetJob(tx, { id, name, version, parentVersion }, options),
  };
}

export async function startExport(dataset: Dataset, options: Required<JobOptions>): Promise<string> {
  requireWeightsKept(dataset, options.exporting);
  return db().$transaction((tx) => createDatasetJob(tx, dataset, options));
}

export async function createDatasetJob(
  tx: Db,
  dataset: NamedDataset,
  { runner, exporting }: JobOptions,
): Promise<string> {
  const title = `${exporting ? "Export" : "Freeze"} ${datasetLabel(dataset)}${exporting ? `, as ${exporting.format}` : ""}`;
  const jobId = await createJob(tx, datasetJob, {
    title,
    input: { datasetId: dataset.id, exporting },
    runner,
  });
  const { count } = await tx.dataset.updateMany({ where: { id: dataset.id }, data: { jobId } });
  if (count === 0) throw new FilmroomError("not-found", "This dataset has just been deleted.");
  return jobId;
}

/** Cuts trajectories until one gives a sample, so that settings which give none leave no empty version behind. */
async function requireSample(
  settings: DatasetSettings,
  student: Student,
  { trajectoryIds, exclusions }: Counted,
): Promise<void> {
  const collector = new SampleStatsCollector(settings, exclusions);
  const choicesOf = (ids: string[]) => turnChoices({ ...settings, selection: { ids } });
  for await (const samples of cutAll({ choicesOf, trajectoryIds, settings, student, collector }))
    if (samples.length > 0) return;
  throw new FilmroomError("conflict", whyNoSamples(collector.stats().exclusions, settings.maxTokens));
}

function requireTrainedTurns({ trainedTurns, exclusions }: Counted): void {
  if (trainedTurns > 0) return;
  const reasons = exclusions.map(
    ({ reason, turns }) => ` ${EXCLUSION_NAMES[reason]}: ${formatCount(turns)}.`,
  );
  throw new FilmroomError(
    "conflict",
    `No turn in this selection would carry loss.${reasons.join("")} Approve some rewrites first, or include more turns.`,
  );
}
