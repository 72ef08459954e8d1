// A frozen dataset can hold a secret that only newer rules detect. Its files never change: a masked copy of its
// samples is written beside them, and is read in their place.
import { rm } from "node:fs/promises";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { db, sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { writeFolder } from "../../platform/files";
import { writeJsonLines } from "../../platform/line-files";
import { Masker, maskSecrets } from "../../platform/secrets/masker";
import { SCAN_VERSION } from "../../platform/secrets/secret";
import { loadTranscript } from "../../trajectory/load-transcript";
import { scanTranscript } from "../../trajectory/scan-secrets";
import { exportsFolder, maskedSamplesFolder } from "../dataset-files";
import { manifestSchema, type Manifest } from "../manifest";
import { getDataset, type Dataset } from "../read-datasets";
import type { Cut } from "../samples/cut/cut-trajectory";
import { SampleStatsCollector, summaryOf } from "../samples/cut/sample-stats";
import type { Masking } from "../samples/load/full-sample";
import { maskTurns } from "../samples/load/mask-turns";
import { readFrozenSamples, studentOf } from "../samples/read-samples";
import type { Sample } from "../samples/sample";
import { SPLITS, type Split } from "../samples/split";
import { measure, type Student } from "../student/student";
import { provenanceOf } from "./provenance";
import { countChoices } from "./turn-choices";

type MaskedCut = Cut & Masking & { trajectoryId: string; isChanged: boolean };

/** `getDataset` for callers that show or export samples. The first call after the secret rules change scans every sample. */
export async function getScannedDataset(id: string): Promise<Dataset> {
  const dataset = await getDataset({ id });
  const outdated = { id, scannedWith: { lt: SCAN_VERSION } };
  if (!dataset.manifest || (await db().dataset.count({ where: outdated })) === 0) return dataset;

  if (dataset.controlOf && (await db().dataset.count({ where: { id: dataset.controlOf } })) > 0)
    await getScannedDataset(dataset.controlOf);
  const manifest = (await needsMasking(dataset))
    ? await writeMaskedCopy(dataset, dataset.manifest)
    : undefined;
  // An export's manifest and card hold names, which may have a secret of their own.
  if (manifest ?? !isDeepStrictEqual(maskSecrets(dataset), dataset))
    await rm(exportsFolder(id), { recursive: true, force: true });
  await db().dataset.updateMany({ where: outdated, data: { manifest, scannedWith: SCAN_VERSION } });
  return getDataset({ id });
}

async function needsMasking(dataset: Dataset): Promise<boolean> {
  for (const split of SPLITS)
    for await (const { isChanged } of maskedCuts(dataset, split)) if (isChanged) return true;
  return false;
}

/** Gives the manifest of the copy. Its content hash is still that of the frozen files. */
async function writeMaskedCopy(dataset: Dataset, frozen: Manifest): Promise<Manifest> {
  const { id, settings } = dataset;
  const collector = new SampleStatsCollector(settings, []);
  async function* samplesOf(split: Split): AsyncGenerator<Sample> {
    for await (const { trajectoryId, isChanged, ...cut } of maskedCuts(dataset, split)) {
      collector.add(trajectoryId, summaryOf(cut));
      const where = { datasetId: id, trajectoryId, turnIndex: { in: [...cut.dropped.keys()] } };
      if (isChanged) await db().datasetTurn.updateMany({ where, data: { dropped: "secret" } });
      yield* cut.samples;
    }
  }
  const rows = await writeFolder(maskedSamplesFolder(id), async (folder) => {
    const written = { train: 0, validation: 0 };
    for (const split of SPLITS)
      written[split] = (await writeJsonLines(path.join(folder, `${split}.jsonl`), samplesOf(split))).rows;
    if (written.train + written.validation > 0) return written;
    throw new FilmroomError(
      "conflict",
      "No sample of this dataset is left: every trained turn holds a likely secret.",
    );
  });

  const { counts, lengths, weights } = collector.stats();
  const { approvals, spotChecks, recipes } = await provenanceOf(id);
  const { exclusions } = await countChoices(sql`
    SELECT "trajectoryId", "turnIndex", coalesce(exclusion, dropped) AS exclusion FROM "DatasetTurn" WHERE "datasetId" = ${id}`);
  // A turn's rewrite says who wrote it, and is gone if its trajectory has been deleted.
  const [lost] = await db().$queryRaw<unknown[]>`
    SELECT 1 FROM "DatasetTurn" p WHERE "datasetId" = ${id} AND NOT EXISTS (SELECT FROM "Trajectory" WHERE id = p."trajectoryId") LIMIT 1`;
  return manifestSchema.parse({
    ...frozen,
    lengths,
    weights,
    spotChecks,
    recipes: lost ? frozen.recipes : recipes,
    exclusions: [
      ...frozen.exclusions.filter(({ reason }) => reason !== "secret"),
      ...exclusions.filter(({ reason }) => reason === "secret"),
    ],
    counts: {
      ...counts,
      ...rows,
      ...approvals,
      ruleBasedDrafts: (lost ? frozen.counts : approvals).ruleBasedDrafts,
      narrowedSamples: frozen.counts.narrowedSamples,
      unshownMasks: frozen.counts.unshownMasks,
      maskedSecrets: frozen.counts.maskedSecrets + counts.maskedSecrets,
      maskedCommands: frozen.counts.maskedCommands + counts.maskedCommands,
    },
  });
}

/** A trajectory's samples follow one another, in one split. */
async function* maskedCuts(dataset: Dataset, split: Split): AsyncGenerator<MaskedCut> {
  const student = await studentOf(dataset);
  let samples: Sample[] = [];
  for await (const sample of readFrozenSamples(dataset.id, split)) {
    if (samples[0] && samples[0].trajectory !== sample.trajectory) {
      yield await maskSamples(dataset, samples[0].trajectory, samples, student);
      samples = [];
    }
    samples.push(sample);
  }
  if (samples[0]) yield await maskSamples(dataset, samples[0].trajectory, samples, student);
}

async function maskSamples(
  { settings, controlOf, createdAt }: Dataset,
  trajectoryId: string,
  frozen: Sample[],
  student: Student,
): Promise<MaskedCut> {
  // The full trajectory, if it is still stored, reveals secrets that appear in the samples only in part or without their
  // context.
  const stored = await db().trajectory.findUnique({
    where: { id: trajectoryId },
    select: { turnsChangedAt: true },
  });
  const transcript = stored ? await loadTranscript(trajectoryId) : undefined;
  const isRenumbered = !!stored?.turnsChangedAt && stored.turnsChangedAt > new Date(createdAt);
  const originals = transcript && !isRenumbered ? transcript.turns : [];
  const masker = settings.keepSecrets
    ? null
    : (transcript ? scanTranscript(transcript) : new Masker()).scan(frozen);
  const inMatched = controlOf
    ? await db().datasetTurn.findMany({ where: { datasetId: controlOf, trajectoryId, dropped: "secret" } })
    : [];

  const masked = frozen.map((sample) => ({ sample, ...maskTurns(sample, originals, masker) }));
  const secretTurns = new Set([
    ...masked.flatMap((one) => one.secretTurns),
    ...inMatched.map(({ turnIndex }) => turnIndex),
  ]);
  const all = masked.map(({ sample, text }) => {
    const turns = text.turns.map((turn) =>
      secretTurns.has(turn.index) ? { ...turn, trained: false } : turn,
    );
    const about = sample.about && masker?.mask(sample.about);
    const changed = { ...sample, ...text, turns, ...(about && { about }) };
    return isDeepStrictEqual(changed, sample) ? sample : measure(changed, student);
  });
  const samples = all.filter(({ turns }) => turns.some(({ trained }) => trained));
  return {
    trajectoryId,
    isChanged: all.some((sample, at) => sample !== frozen[at]),
    samples,
    dropped: new Map([...secretTurns].map((index) => [index, "secret"])),
    shortenedSamples: samples.filter(({ shortenedTo }) => shortenedTo !== undefined).length,
    narrowedSamples: 0,
    unshownMasks: 0,
    maskedSecrets: masker?.masked.size ?? 0,
    maskedCommands: new Set(masked.flatMap(({ changedCommands }) => changedCommands)).size,
  };
}
