import { db } from "../platform/db/client";

import { emptyReport, type ImportReport } from "./import-report";
import type { Incoming } from "./incoming";
import { applyRoundResults, storeTournament, type IncomingTournament } from "./store-tournament";

/** Stores a batch and counts it in the report. A later stage supplies this, since a run may bring rewrites. */
export type StoreBatch = (batch: Incoming[], collectionId: number, report: ImportReport) => Promise<void>;

// Large enough to save round trips, small enough that nobody waits long for the embedded database.
const BATCH = { trajectories: 20, turns: 200, bytes: 2 * 1024 * 1024 };

/** Writes what one import reads, in short transactions. Reading waits for it, which is the back-pressure. */
export class ImportWriter {
  readonly report: ImportReport;
  private batch: Incoming[] = [];
  private bytes = 0;
  private collectionId?: number;

  constructor(
    private readonly collection: { name: string; isExample?: boolean },
    private readonly store: StoreBatch,
  ) {
    this.report = emptyReport(collection.name);
  }

  async addTrajectory(incoming: Incoming, size: number): Promise<void> {
    this.batch.push(incoming);
    this.bytes += size;
    const turns = this.batch.reduce((sum, { run }) => sum + run.turns.length, 0);
    if (turns >= BATCH.turns || this.batch.length >= BATCH.trajectories || this.bytes >= BATCH.bytes)
      await this.flush();
  }

  async addTournament(incoming: IncomingTournament): Promise<void> {
    if (await storeTournament(incoming, await this.ensureCollection())) this.report.tournaments++;
    await applyRoundResults([incoming.tournament.id]);
  }

  async flush(): Promise<void> {
    const batch = this.batch.splice(0);
    this.bytes = 0;
    if (batch.length === 0) return;
    await this.store(batch, await this.ensureCollection(), this.report);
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
