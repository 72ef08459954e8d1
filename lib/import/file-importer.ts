import path from "node:path";
import { describeError } from "../platform/errors";
import { Threads } from "../platform/threads";
import type { InputFile } from "./files/input-file";
import { readDocuments, type Document, type ReadResult } from "./files/read-documents";
import { describeFileError } from "./files/walk";
import { formatOf } from "./formats";
import { reportFailure, reportSkipped, reportWarnings } from "./import-report";
import type { ReportCollector } from "./outcomes/collect-reports";
import { isReport, readReport } from "./outcomes/read-report";
import { readAndEncodeRun, readRun } from "./read-run";
import type { ImportWriter } from "./store/import-writer";
import type { TournamentRound } from "./store/prepare-run";
import { conflictWithStored, storeCodeChange } from "./store/store-tournament";
import { changesSchema, isChanges, placeInTournament } from "./tournaments/codeclash-layout";
import { isTournament, readTournament, type ParsedTournament } from "./tournaments/codeclash-metadata";
import { BadTable, findTable } from "./tournaments/find-table";
import { readTable, type TableResult } from "./tournaments/read-table";

const recognises = (document: unknown): boolean =>
  isTournament(document) || isChanges(document) || !!formatOf(document) || isReport(document);

// Enough to keep the threads busy while this one reads the next file.
const MAX_READ_AHEAD = { runs: 64, bytes: 4 * 1024 * 1024 };

/** Reads one import's files, and passes their runs and tournaments to the writer, and their reports to the collector. */
export class FileImporter {
  foundAnything = false;
  /** By the location of their metadata, which is read once however many rounds ask for it. */
  private readonly tournaments = new Map<string, ParsedTournament | null>();
  private readonly threads = new Threads("reader", { readAndEncodeRun });
  /** Runs that are being read. They are stored, and their problems reported, in the order of the files. */
  private readonly ahead: { bytes: number; finish(): Promise<void> }[] = [];

  constructor(
    private readonly writer: ImportWriter,
    private readonly reports: ReportCollector,
    private readonly signal: AbortSignal,
  ) {}

  async importFile(file: InputFile, onRead?: (bytes: number) => void): Promise<void> {
    if (this.tournaments.has(file.location)) return;
    if (/^metadata\.json/i.test(path.basename(file.location))) this.tournaments.set(file.location, null);
    if (await this.importScoreTable(file)) return;
    let isSkipped = true;
    for await (const reading of readOrReport(file)) {
      this.signal.throwIfAborted();
      isSkipped = false;
      if ("problem" in reading) await this.fail(file, reading.line, reading.problem);
      else await this.importDocument(file, reading).then(() => onRead?.(reading.size));
    }
    if (isSkipped) reportSkipped(this.writer.report, file.path);
  }

  /** Stores all that has been read. Until then, the files must stay where they are. */
  async flush(): Promise<void> {
    await this.catchUp();
    await this.writer.flush();
  }

  /** Nothing is read or written after this. */
  async close(): Promise<void> {
    await this.threads.close();
    await this.writer.waitForWrites();
  }

  async fail(file: InputFile, line: number | undefined, problem: string): Promise<void> {
    await this.catchUp();
    this.reportProblem(file, line, problem);
  }

  /** Returns false if the file is not a score table. */
  private async importScoreTable(file: InputFile): Promise<boolean> {
    let readings: TableResult[];
    try {
      const rows = await findTable(file.location);
      if (!rows) return false;
      readings = readTable(rows);
    } catch (error) {
      // A file that cannot be read at all is reported by the reader of documents.
      if (!(error instanceof BadTable)) return false;
      readings = [{ problem: error.message }];
    }
    this.foundAnything = true;
    for (const reading of readings) {
      this.signal.throwIfAborted();
      const problem = "problem" in reading ? reading.problem : await conflictWithStored(reading.tournament);
      if (problem) await this.fail(file, undefined, problem);
      else if ("rows" in reading)
        await this.writer.addTournament({
          tournament: reading.tournament,
          path: file.path,
          format: "score-table",
          document: reading.rows,
        });
    }
    return true;
  }

  private async importDocument(file: InputFile, { line, size, value: document }: Document): Promise<void> {
    if (isChanges(document)) return this.importChanges(file, line, document);
    this.foundAnything = true;
    if (isTournament(document)) {
      const tournament = await this.attempt(file, line, () => readTournament(document));
      if (!tournament) return;
      this.tournaments.set(file.location, tournament);
      return this.writer.addTournament({
        tournament,
        path: file.path,
        format: "codeclash-metadata",
        document,
      });
    }
    if (!formatOf(document)) {
      const report = await this.attempt(file, line, () => readReport(document, file.path));
      return report && this.reports.add(report, file.path);
    }
    await this.importRun(file, { line, size, value: document });
  }

  private async importRun(file: InputFile, { line, size, value: document }: Document): Promise<void> {
    const tournamentRound = await this.tournamentRoundOf(file);
    const request = { file, line, document, tournamentRound, ...(await this.writer.settings()) };
    const pending = this.threads.run("readAndEncodeRun", request, size);
    // Avoids an unhandled rejection. The error is thrown where it is awaited, unless the import has stopped by then.
    pending.catch(() => undefined);
    const finish = async (): Promise<void> => {
      const reading = await pending;
      if ("problem" in reading) return this.reportProblem(file, line, reading.problem);
      reportWarnings(this.writer.report, file.path, line, reading.warnings);
      await this.writer.addTrajectory({ ...reading.encoded, readWhole: () => readRun(request) }, size);
    };
    this.ahead.push({ bytes: size, finish });
    await this.catchUp(MAX_READ_AHEAD);
  }

  private async catchUp(allowed = { runs: 0, bytes: 0 }): Promise<void> {
    const bytesAhead = (): number => this.ahead.reduce((sum, { bytes }) => sum + bytes, 0);
    while (this.ahead.length > allowed.runs || bytesAhead() > allowed.bytes) {
      this.signal.throwIfAborted();
      await this.ahead.shift()?.finish();
    }
  }

  private async importChanges(file: InputFile, line: number, document: unknown): Promise<void> {
    const tournamentRound = await this.tournamentRoundOf(file);
    if (!tournamentRound) return reportSkipped(this.writer.report, file.path);
    const changes = await this.attempt(file, line, () => changesSchema.parse(document));
    const { tournamentId, round, player } = tournamentRound;
    if (changes)
      await storeCodeChange({
        tournamentId,
        round,
        player,
        diff: changes.incremental_diff ?? changes.full_diff,
      });
  }

  private async tournamentRoundOf(file: InputFile): Promise<TournamentRound | null> {
    const place = placeInTournament(file);
    if (!place) return null;
    await this.importFile(place.metadata);
    const tournament = this.tournaments.get(place.metadata.location);
    if (!tournament) return null;
    const model = tournament.players.find(({ name }) => name === place.player)?.model ?? null;
    return {
      tournamentId: tournament.id,
      arena: tournament.arena,
      player: place.player,
      round: place.round,
      model,
    };
  }

  /** Reports a parsing error against the file. Database calls stay outside it, so that their errors stop the import. */
  private async attempt<Value>(file: InputFile, line: number, read: () => Value): Promise<Value | undefined> {
    try {
      return read();
    } catch (error) {
      await this.fail(file, line, describeError(error));
    }
  }

  private reportProblem(file: InputFile, line: number | undefined, problem: string): void {
    reportFailure(
      this.writer.report,
      file.path,
      line === undefined ? problem : `Line ${line}: ${problem.replace(/\.?$/, ".")}`,
    );
  }
}

async function* readOrReport(file: InputFile): AsyncGenerator<ReadResult> {
  try {
    yield* readDocuments(file, recognises);
  } catch (error) {
    yield { problem: describeFileError(error) };
  }
}
