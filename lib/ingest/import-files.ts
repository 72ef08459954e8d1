import path from "node:path";
import { describeError } from "../platform/errors";
import type { JobContext } from "../platform/jobs/job-type";
import { changesSchema, isChanges, isGameRecord, seatOf } from "./codeclash/layout";
import { isTournament, readTournament, type ParsedTournament } from "./codeclash/metadata";
import type { InputFile } from "./files/input-file";
import { readDocuments, type Reading } from "./files/read-documents";
import { describeFileError, walk, type Found } from "./files/walk";
import { formatOf } from "./formats";
import type { ImportReport } from "./import-report";
import { ImportWriter } from "./import-writer";
import { storeCodeChange } from "./store-tournament";
import type { IncomingTrajectory } from "./store-trajectories";

type Watcher = Pick<JobContext, "signal" | "progress">;

const recognises = (document: unknown): boolean =>
  isTournament(document) || isChanges(document) || !!formatOf(document);

/** Imports every trajectory and tournament under the paths. A bad file is reported, and the rest still load. */
export async function importFiles(
  starts: InputFile[],
  collection: { name: string; isExample?: boolean },
  { signal, progress }: Watcher,
): Promise<ImportReport> {
  const found: Found[] = [];
  for (const start of starts) for await (const entry of walk(start)) found.push(entry);
  Object.assign(progress, { total: found.length, done: 0 });

  const importer = new Importer(new ImportWriter(collection), signal);
  for (const { file, problem } of found) {
    if (problem) importer.writer.fail(file.path, problem);
    else await importer.importFile(file);
    progress.done++;
  }
  await importer.writer.flush();
  return importer.writer.report;
}

class Importer {
  /** By the location of their metadata, which is read once however many rounds ask for it. */
  private readonly tournaments = new Map<string, ParsedTournament | null>();

  constructor(
    readonly writer: ImportWriter,
    private readonly signal: AbortSignal,
  ) {}

  async importFile(file: InputFile): Promise<void> {
    if (this.tournaments.has(file.location)) return;
    if (path.basename(file.location) === "metadata.json") this.tournaments.set(file.location, null);
    let readings = 0;
    for await (const reading of isGameRecord(file) ? [] : safeReadings(file)) {
      this.signal.throwIfAborted();
      readings++;
      if ("problem" in reading) this.fail(file, reading.line, reading.problem);
      else await this.importDocument(file, reading);
    }
    if (readings === 0) this.writer.report.passedOver++;
  }

  private async importDocument(
    file: InputFile,
    { line, document }: { line: number; document: unknown },
  ): Promise<void> {
    if (isTournament(document)) {
      const tournament = this.attempt(file, line, () => readTournament(document));
      if (!tournament) return;
      this.tournaments.set(file.location, tournament);
      return this.writer.addTournament(tournament, file.path, document);
    }
    const seat = await this.seatOf(file);
    if (isChanges(document)) {
      const changes = this.attempt(file, line, () => changesSchema.parse(document));
      if (!changes || !seat) return;
      const { tournamentId, round, player } = seat;
      return storeCodeChange({
        tournamentId,
        round,
        player,
        diff: changes.incremental_diff ?? changes.full_diff,
      });
    }
    const run = this.attempt(file, line, () => formatOf(document)?.read(document));
    if (!run) return;
    const name = seat ? `${seat.player}, round ${seat.round}` : (run.name ?? nameFromPath(file.path, line));
    await this.writer.addTrajectory({ run, name, path: file.path, document, seat });
  }

  private async seatOf(file: InputFile): Promise<IncomingTrajectory["seat"]> {
    const seat = seatOf(file);
    if (!seat) return null;
    await this.importFile(seat.metadata);
    const tournament = this.tournaments.get(seat.metadata.location);
    if (!tournament) return null;
    const model = tournament.players.find(({ name }) => name === seat.player)?.model ?? null;
    return { tournamentId: tournament.id, player: seat.player, round: seat.round, model };
  }

  /** Only reading is caught: a fault in a file is that file's, and a fault in the database stops the import. */
  private attempt<Value>(file: InputFile, line: number, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      this.fail(file, line, describeError(error));
    }
  }

  private fail(file: InputFile, line: number | undefined, problem: string): void {
    this.writer.fail(file.path, line === undefined ? problem : `Line ${line}: ${problem}.`);
  }
}

async function* safeReadings(file: InputFile): AsyncGenerator<Reading> {
  try {
    yield* readDocuments(file, recognises);
  } catch (error) {
    yield { problem: describeFileError(error) };
  }
}

function nameFromPath(file: string, line: number): string {
  const name = path.basename(file).replace(/(\.(traj|trajectory|json|jsonl|ndjson))+$/i, "");
  return line > 1 ? `${name}, line ${line}` : name;
}
