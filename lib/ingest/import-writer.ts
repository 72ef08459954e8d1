import { db } from "../platform/db/client";
import type { ParsedTournament } from "./codeclash/metadata";
import { emptyReport, type ImportReport } from "./import-report";
import { LIMITS } from "./limits";
import { applyRoundResults, storeTournament } from "./store-tournament";
import { storeTrajectories, type IncomingTrajectory } from "./store-trajectories";

// Large enough to save round trips, small enough that nobody waits long for the embedded database.
const BATCH_TURNS = 200;
const BATCH_TRAJECTORIES = 20;

/** Writes what one import reads, in short transactions, and keeps its report. */
export class ImportWriter {
  readonly report: ImportReport;
  private batch: IncomingTrajectory[] = [];
  private collectionId?: number;

  constructor(private readonly collection: { name: string; isExample?: boolean }) {
    this.report = emptyReport(collection.name);
  }

  async addTrajectory(incoming: IncomingTrajectory): Promise<void> {
    this.batch.push(incoming);
    const turns = this.batch.reduce((sum, { run }) => sum + run.turns.length, 0);
    if (turns >= BATCH_TURNS || this.batch.length >= BATCH_TRAJECTORIES) await this.flush();
  }

  async addTournament(tournament: ParsedTournament, path: string, document: unknown): Promise<void> {
    if (await storeTournament({ tournament, path, document }, await this.ensureCollection()))
      this.report.tournaments++;
    await applyRoundResults([tournament.id]);
  }

  fail(file: string, reason: string): void {
    if (this.report.failed.length < LIMITS.listedFailures) this.report.failed.push({ file, reason });
    else this.report.unlistedFailures++;
  }

  async flush(): Promise<void> {
    const batch = this.batch.splice(0);
    if (batch.length === 0) return;
    const fresh = await storeTrajectories(batch, await this.ensureCollection());
    this.report.imported += fresh.length;
    this.report.duplicates += batch.length - fresh.length;
    this.report.turns += fresh.reduce((sum, { run }) => sum + run.turns.length, 0);
    const tournamentIds = batch.flatMap(({ seat }) => seat?.tournamentId ?? []);
    if (tournamentIds.length > 0) await applyRoundResults(tournamentIds);
  }

  /** Only once there is something to put in it, so that a failed import leaves no empty collection. */
  private async ensureCollection(): Promise<number> {
    if (this.collectionId !== undefined) return this.collectionId;
    await db().collection.createMany({ data: this.collection, skipDuplicates: true });
    this.collectionId = (
      await db().collection.findUniqueOrThrow({ where: { name: this.collection.name } })
    ).id;
    return this.collectionId;
  }
}
