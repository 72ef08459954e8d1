import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { analyzeTranscript } from "../lib/behavior/analyze-transcript";
import { profileFor } from "../lib/behavior/profile";
import { textBeside, type InputFile } from "../lib/import/files/input-file";
import { readDocuments } from "../lib/import/files/read-documents";
import { walk } from "../lib/import/files/walk";
import { formatOf } from "../lib/import/formats";
import type { ParsedTrajectory } from "../lib/import/formats/format";
import type { TurnBehavior } from "../lib/trajectory/model/behavior";

const CORPUS = path.resolve(process.env.FILMROOM_CORPUS ?? "../shared/corpus");

export interface CorpusRun {
  run: ParsedTrajectory;
  behavior: TurnBehavior[];
}

/** The file or archive that holds a run. */
export const corpusPath = (address: string): string => path.join(CORPUS, address.split(/[!#]/)[0] ?? "");

type Reader = () => ParsedTrajectory | undefined;

async function readersOf(file: InputFile): Promise<Reader[]> {
  const readers: Reader[] = [];
  for await (const reading of readDocuments(file, (document) => formatOf(document) !== undefined))
    if ("value" in reading)
      readers.push(() => formatOf(reading.value)?.read(reading.value, (beside) => textBeside(file, beside)));
  return readers;
}

type Members = Map<string, (ParsedTrajectory | undefined)[]>;

/** Each is unpacked once, since a list names hundreds of runs in one archive. */
const archives = new Map<string, Promise<Members>>();

async function membersOf(location: string): Promise<Members> {
  const members: Members = new Map();
  const scratch = await mkdtemp(path.join(tmpdir(), "filmroom-bench-"));
  const options = { scratch, signal: new AbortController().signal, onFound: () => undefined };
  try {
    for await (const { file, problem, skipped, isArchiveEnd } of walk(
      { path: ".", location, named: true },
      options,
    )) {
      if (isArchiveEnd) continue;
      const readers = problem || skipped ? [] : await readersOf(file);
      members.set(
        file.path,
        readers.map((read) => read()),
      );
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return members;
}

async function readRun(address: string): Promise<ParsedTrajectory | undefined> {
  const [name = "", place = "1"] = address.split("#");
  const [, member] = name.split("!");
  const [location, at] = [corpusPath(name), Number(place) - 1];
  if (member === undefined) return (await readersOf({ path: name, location, named: true }))[at]?.();
  if (!archives.has(location)) archives.set(location, membersOf(location));
  return (await archives.get(location))?.get(path.normalize(member))?.[at];
}

/** `FILE#3` is a file's third run, and `FILE` its first. `ARCHIVE!FILE` is a file inside an archive. */
export async function runAt(address: string): Promise<CorpusRun> {
  const run = await readRun(address);
  if (!run) throw new Error(`There is no run ${address}.`);
  return { run, behavior: analyzeTranscript(run, profileFor([], { ...run, arena: run.arena ?? null })) };
}
