import { mkdir, rm } from "node:fs/promises";
import path from "node:path";
import { db, sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { writeFolder } from "../../platform/files";
import { readLines, writeJsonLines, writeLines } from "../../platform/line-files";
import { hashOf } from "../../platform/hash";
import type { JobContext } from "../../platform/jobs/job-type";
import { SCAN_VERSION } from "../../platform/secrets/secret";
import { samplesFolder, TOKENIZER_FOLDER } from "../dataset-files";
import { manifestSchema, type Manifest } from "../manifest";
import type { Dataset } from "../read-datasets";
import { cutAll } from "../samples/cut/cut-all";
import type { Cut } from "../samples/cut/cut-trajectory";
import { undivided } from "../samples/cut/divide-cut";
import type { Layout } from "../samples/cut/layout";
import { SampleStatsCollector } from "../samples/cut/sample-stats";
import { whyNoSamples } from "../samples/no-samples";
import { readSamples, studentOf } from "../samples/read-samples";
import type { Sample } from "../samples/sample";
import { SPLITS } from "../samples/split";
import { copyTokenizer, studentNamed, tokenizerFolder } from "../student/tokenizers";
import { provenanceOf } from "./provenance";
import { getScannedDataset } from "./rescan-dataset";
import { countChoices } from "./turn-choices";

/** Turns a dataset's pins into sample files, which nothing changes afterwards. */
export async function writeSamples(dataset: Dataset, { signal, progress }: JobContext): Promise<Manifest> {
  const { id, settings, controlOf } = dataset;
  const pins = sql`SELECT * FROM "DatasetTurn" WHERE "datasetId" = ${id}`;
  const { trajectoryIds, exclusions } = await countChoices(pins);
  Object.assign(progress, { total: trajectoryIds.length, done: 0 });
  const collector = new SampleStatsCollector(settings, exclusions);
  const student = controlOf
    ? await studentOf({ id: controlOf, settings })
    : await studentNamed(settings.tokenizer);
  const givenWindows = controlOf ? await windowsIn(controlOf) : undefined;

  async function* allSamples(): AsyncGenerator<Sample> {
    const choicesOf = (ids: string[]) => sql`${pins} AND "trajectoryId" = ANY(${ids}::text[])`;
    for await (const cut of cutAll({
      choicesOf,
      trajectoryIds,
      settings,
      student,
      collector,
      givenWindows,
    })) {
      signal.throwIfAborted();
      await noteDropped(id, cut);
      yield* cut.samples;
      progress.done++;
    }
  }

  const hashes = await writeFolder(samplesFolder(id), async (folder) => {
    // The split is drawn from the groups that really have a sample, so it is known only at the end.
    const unsplit = path.join(folder, "all.jsonl");
    if ((await writeJsonLines(unsplit, allSamples())).rows === 0)
      throw new FilmroomError("conflict", whyNoSamples(collector.stats().exclusions, settings.maxTokens));
    const splits = collector.splits();
    async function* samplesIn(split: string): AsyncGenerator<string> {
      let at = 0;
      for await (const line of readLines(unsplit)) if (splits[at++] === split) yield line;
    }
    const written = [];
    for (const split of SPLITS)
      written.push(await writeLines(path.join(folder, `${split}.jsonl`), samplesIn(split)));
    await rm(unsplit);
    if (settings.tokenizer) {
      await mkdir(path.join(folder, TOKENIZER_FOLDER));
      const source = controlOf
        ? path.join(samplesFolder(controlOf), TOKENIZER_FOLDER)
        : tokenizerFolder(settings.tokenizer);
      await copyTokenizer(source, path.join(folder, TOKENIZER_FOLDER));
    }
    return written.map(({ sha256 }) => sha256);
  });

  const [stats, { approvals, ...provenance }] = [collector.stats(), await provenanceOf(id)];
  // Parsed so that it equals the manifest that is read back later, even in key order.
  const manifest = manifestSchema.parse({
    contentHash: hashOf(hashes),
    ...stats,
    ...provenance,
    counts: { ...stats.counts, ...approvals },
  });
  await db().dataset.update({ where: { id }, data: { manifest, scannedWith: SCAN_VERSION } });
  return manifest;
}

async function noteDropped(
  datasetId: string,
  { trajectoryId, dropped }: Cut & { trajectoryId: string },
): Promise<void> {
  for (const reason of new Set(dropped.values())) {
    const turnIndex = { in: [...dropped].filter(([, why]) => why === reason).map(([index]) => index) };
    await db().datasetTurn.updateMany({
      where: { datasetId, trajectoryId, turnIndex },
      data: { dropped: reason },
    });
  }
}

async function windowsIn(datasetId: string): Promise<Map<string, Layout[]>> {
  await getScannedDataset(datasetId);
  const windows = new Map<string, Layout[]>();
  for (const split of SPLITS)
    for await (const { trajectory, turns, shortenedTo, excerpts } of undivided(readSamples(datasetId, split)))
      windows.set(trajectory, [
        ...(windows.get(trajectory) ?? []),
        { turns: turns.map(({ index, trained }) => ({ index, trained })), shortenedTo, excerpts },
      ]);
  return windows;
}
