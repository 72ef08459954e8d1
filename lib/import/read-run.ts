// All the work on one record that needs no database, so that a thread can do it.
import type { Scoring } from "../behavior/settings";
import { scoreTranscript } from "../behavior/store-behavior";
import type { ColumnTypes } from "../platform/db/copy-rows";
import { describeError } from "../platform/errors";
import { textBeside, type InputFile } from "./files/input-file";
import { formatOf } from "./formats";
import type { ReadWarning } from "./formats/format";
import { encodeRun, type EncodedRun } from "./store/encode-run";
import { prepare, trajectoryRow, type ScoredRun, type TournamentRound } from "./store/prepare-run";
import { warningsFor } from "./warnings/warnings-for";

export interface RunRequest {
  file: InputFile;
  line: number;
  document: unknown;
  tournamentRound: TournamentRound | null;
  scoring: Scoring;
  columnTypes: ColumnTypes;
}

export type RunReading = { encoded: EncodedRun; warnings: ReadWarning[] } | { problem: string };

export function readRun({ file, line, document, tournamentRound, scoring }: RunRequest): ScoredRun {
  const parsed = formatOf(document)?.read(document, (relativePath) => textBeside(file, relativePath));
  if (!parsed) throw new Error("this is JSON, but in no format that Filmroom reads");
  const prepared = prepare(parsed, { path: file.path, line, document, tournamentRound });
  return { ...prepared, scored: scoreTranscript(prepared.run, trajectoryRow(prepared), scoring) };
}

export function readAndEncodeRun(request: RunRequest): RunReading {
  try {
    const run = readRun(request);
    return {
      encoded: encodeRun(run, request.columnTypes),
      warnings: warningsFor(run.print.parsed, request.document),
    };
  } catch (error) {
    return { problem: describeError(error) };
  }
}
