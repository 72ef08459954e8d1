import { mkdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { db, sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { writeFolder } from "../../platform/files";
import { hashOf } from "../../platform/hash";
import type { JobContext } from "../../platform/jobs/job-type";
import {
  chunkOf,
  readLines,
  withChunkWriter,
  type ChunkWriter,
  type WrittenFile,
} from "../../platform/line-files";
import { SCAN_VERSION } from "../../platform/secrets/secret";
import { samplesFolder, TOKENIZER_FOLDER } from "../dataset-files";
import { manifestSchema, type Manifest } from "../manifest";
import type { Dataset } from "../read-datasets";
import type { Cut } from "../samples/cut/cut-trajectory";
import { undivided } from "../samples/cut/divide-cut";
import type { Layout } from "../samples/cut/layout";
import { SampleStatsCollector } from "../samples/cut/sample-stats";
import { readRuns, type RunText } from "../samples/load/read-runs";
import { whyNoSamples } from "../samples/no-samples";
import { frozenTokenizerFolder, readSamples } from "../samples/read-samples";
import { drawnSplit, SPLITS, type Split } from "../samples/split";
import { copyTokenizer, fetchTokenizer, studentIn } from "../student/tokenizers";
import { datasetThreads } from "../threads";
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
  const tokenizerFolder = controlOf
    ? frozenTokenizerFolder({ id: controlOf, settings })
    : await fetchTokenizer(settings.tokenizer);
  const givenWindows = controlOf ? await windowsIn(controlOf) : undefined;
  // Loaded now, or the first few trajectories would each load it.
  await studentIn(tokenizerFolder);
  const threads = datasetThreads(tokenizerFolder !== null);

  async function cut({ id: trajectoryId, json }: RunText) {
    const windows = givenWindows && (givenWindows.get(trajectoryId) ?? []);
    const request = { json, settings, tokenizerFolder, windows };
    return { trajectoryId, ...(await threads.run("sampleLines", request, json.length)) };
  }

  async function fill(writers: Record<Split, ChunkWriter>): Promise<void> {
    const runs = readRuns(trajectoryIds, (ids) => sql`${pins} AND "trajectoryId" = ANY(${ids}::text[])`);
    for await (const { trajectoryId, chunk, summary } of threads.map(runs, cut)) {
      signal.throwIfAborted();
      collector.add(trajectoryId, summary);
      await noteDropped(id, trajectoryId, summary.dropped);
      const group = summary.sizes[0]?.group;
      if (group !== undefined)
        await writers[drawnSplit(group, settings.validation, settings.seed)].add(chunk);
      progress.done++;
    }
  }

  const hashes = await writeFolder(samplesFolder(id), async (folder) => {
    const drawn = await writeSplits(folder, fill).finally(() => threads.close());
    const splits = collector.splits();
    if (splits.length === 0)
      throw new FilmroomError("conflict", whyNoSamples(collector.stats().exclusions, settings.maxTokens));
    const isAsDrawn = drawn.train.rows === splits.filter((split) => split === "train").length;
    const written = isAsDrawn
      ? drawn
      : await splitAgain(folder, drawn.train.rows > 0 ? "train" : "validation", splits);
    if (tokenizerFolder) {
      await mkdir(path.join(folder, TOKENIZER_FOLDER));
      await copyTokenizer(tokenizerFolder, path.join(folder, TOKENIZER_FOLDER));
    }
    return SPLITS.map((split) => written[split].sha256);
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

type WrittenSplits = Record<Split, WrittenFile>;

const fileIn = (folder: string, split: Split): string => path.join(folder, `${split}.jsonl`);

function writeSplits(
  folder: string,
  fill: (writers: Record<Split, ChunkWriter>) => Promise<void>,
): Promise<WrittenSplits> {
  return withChunkWriter(fileIn(folder, "train"), (train) =>
    withChunkWriter(fileIn(folder, "validation"), async (validation) => {
      await fill({ train, validation });
      return { train: await train.finish(), validation: await validation.finish() };
    }),
  );
}

/** For a dataset whose groups all drew the same split, which is known only once they have been cut. */
async function splitAgain(folder: string, drawn: Split, splits: Split[]): Promise<WrittenSplits> {
  const unsplit = path.join(folder, "all.jsonl");
  await rename(fileIn(folder, drawn), unsplit);
  return writeSplits(folder, async (writers) => {
    let at = 0;
    for await (const line of readLines(unsplit)) await writers[splits[at++] ?? drawn].add(chunkOf([line]));
  }).finally(() => rm(unsplit));
}

async function noteDropped(datasetId: string, trajectoryId: string, dropped: Cut["dropped"]): Promise<void> {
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
