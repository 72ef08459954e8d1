import { existsSync } from "node:fs";
import path from "node:path";
import { FilmroomError } from "../../platform/errors";
import { readChunks, readJsonLines, readLines } from "../../platform/line-files";
import { maskedSamplesFolder, samplesFolder, TOKENIZER_FOLDER } from "../dataset-files";
import type { Dataset } from "../read-datasets";
import type { Segment } from "../student/served-rows";
import { segmentsOf, type Student } from "../student/student";
import { studentIn } from "../student/tokenizers";
import { sampleSchema, type Sample } from "./sample";
import type { Split } from "./split";

export interface SampleView extends Pick<Sample, "trajectory" | "weight" | "tokens" | "trainedTokens"> {
  turns: number[];
  segments: Segment[];
}

function frozenFile(datasetId: string, split: Split): string {
  const folder = samplesFolder(datasetId);
  if (existsSync(folder)) return path.join(folder, `${split}.jsonl`);
  throw new FilmroomError(
    "not-found",
    `This dataset's samples are not in ${folder}. Is FILMROOM_HOME the folder that it was frozen in?`,
  );
}

function fileOf(datasetId: string, split: Split): string {
  const masked = maskedSamplesFolder(datasetId);
  return existsSync(masked) ? path.join(masked, `${split}.jsonl`) : frozenFile(datasetId, split);
}

async function* samplesIn(file: string): AsyncGenerator<Sample> {
  for await (const sample of readJsonLines(file)) yield sampleSchema.parse(sample);
}

export const readSamples = (datasetId: string, split: Split): AsyncGenerator<Sample> =>
  samplesIn(fileOf(datasetId, split));

/** The lines of `readSamples`, unparsed. */
export const readSampleChunks = (datasetId: string, split: Split): AsyncGenerator<Uint8Array> =>
  readChunks(fileOf(datasetId, split));

/** Without the masks of a later scan for secrets. */
export const readFrozenSamples = (datasetId: string, split: Split): AsyncGenerator<Sample> =>
  samplesIn(frozenFile(datasetId, split));

/** A dataset keeps its own copy of its tokenizer, so that a change on the Hub changes no export. */
export const frozenTokenizerFolder = ({ id, settings }: Pick<Dataset, "id" | "settings">): string | null =>
  settings.tokenizer ? path.join(path.dirname(frozenFile(id, "train")), TOKENIZER_FOLDER) : null;

export async function studentOf(dataset: Pick<Dataset, "id" | "settings">): Promise<Student> {
  return studentIn(frozenTokenizerFolder(dataset));
}

/** `number` counts from 1. */
export async function viewSample(dataset: Dataset, split: Split, number: number): Promise<SampleView | null> {
  let toPass = number;
  for await (const line of readLines(fileOf(dataset.id, split))) {
    if (--toPass > 0) continue;
    return viewOf(sampleSchema.parse(JSON.parse(line)), await studentOf(dataset));
  }
  return null;
}

export function viewOf(sample: Sample, student: Student): SampleView {
  const { trajectory, weight, tokens, trainedTokens, turns } = sample;
  return {
    trajectory,
    weight,
    tokens,
    trainedTokens,
    turns: turns.map(({ index }) => index),
    segments: segmentsOf(sample, student),
  };
}
