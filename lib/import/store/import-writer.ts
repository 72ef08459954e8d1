import { loadScoring, type Scoring } from "../../behavior/settings";
import { db } from "../../platform/db/client";
import type { ColumnTypes } from "../../platform/db/copy-rows";
import { shouldThrottleJobs } from "../../platform/db/embedded/job-throttle";
import { emptyReport, type ImportReport } from "../import-report";
import { storeBatch, type RunToStore } from "./store-batch";
import { applyRoundResults, storeTournament, type TournamentToStore } from "./store-tournament";
import { loadRunColumnTypes } from "./store-trajectories";

/** It is created if no collection has this name. */
export interface TargetCollection {
  name: string;
  isExample?: boolean;
  /** A job keeps to the collection that it first had, even if that is renamed. */
  jobId?: string;
}

const MAX_BATCH = { trajectories: 100, turns: 1000, bytes: 3 * 1024 * 1024 };
// The embedded database runs one statement at a time, so batches are shorter while someone is using the dashboard.
const MAX_TURNS_IN_SHORT_BATCH = 20;
// Lets reading continue while a batch is stored.
const MAX_QUEUED_BYTES = 6 * 1024 * 1024;

/** Stores an import's runs in batches. Adding a run waits once MAX_QUEUED_BYTES are queued. */
export class ImportWriter {
  readonly report: ImportReport;
  /** Undefined until something has been stored. */
  collectionId?: number;
  /** By content hash. */
  private readonly paths = new Map<string, string>();
  private batch: RunToStore[] = [];
  private readonly counted = new Set<string>();
  private bytes = 0;
  private scoring?: Scoring;
  private columnTypes?: ColumnTypes;
  private readonly queued: { stored: Promise<void>; bytes: number }[] = [];
  private storing: Promise<void> = Promise.resolve();

  constructor(private readonly collection: TargetCollection) {
    this.report = emptyReport(collection.name);
  }

  /** What a run must be scored and encoded with. */
  async settings(): Promise<{ scoring: Scoring; columnTypes: ColumnTypes }> {
    return {
      scoring: (this.scoring ??= await loadScoring()),
      columnTypes: (this.columnTypes ??= await loadRunColumnTypes()),
    };
  }

  async addTrajectory(run: RunToStore, size: number): Promise<void> {
    this.batch.push(run);
    this.paths.set(run.contentHash, run.path);
    this.bytes += size;
    const turns = turnsIn(this.batch);
    if (
      turns >= MAX_BATCH.turns ||
      this.batch.length >= MAX_BATCH.trajectories ||
      this.bytes >= MAX_BATCH.bytes
    )
      await this.startStoring();
  }

  async addTournament(prepared: TournamentToStore): Promise<void> {
    await this.storing;
    if (await storeTournament(prepared, await this.ensureCollection())) this.report.tournaments++;
    await applyRoundResults([prepared.tournament.id]);
  }

  async flush(): Promise<void> {
    await this.startStoring();
    await this.storing;
  }

  /** Where this import found each of its trajectories, by id. */
  async importedPaths(): Promise<Map<string, string>> {
    const rows = await db().$queryRaw<{ id: string; contentHash: string }[]>`
      SELECT coalesce(original.id, t.id) AS id, s."contentHash"
      FROM unnest(${[...this.paths.keys()]}::text[]) hash JOIN "Source" s ON s."contentHash" = hash
      JOIN "Trajectory" t ON t.id = s."trajectoryId"
      LEFT JOIN "Trajectory" original ON original.id = t."duplicateOf" AND original.model IS NOT DISTINCT FROM t.model`;
    return new Map(rows.map(({ id, contentHash }) => [id, this.paths.get(contentHash) ?? ""]));
  }

  /** Waits for the queued batches, ignoring errors, so that nothing is written after an import has stopped. */
  async waitForWrites(): Promise<void> {
    await this.storing.catch(() => undefined);
  }

  private async startStoring(): Promise<void> {
    const batch = this.batch.splice(0);
    this.storing = this.storing.then(() => this.write(batch));
    // Avoids an unhandled rejection. The error is thrown where `storing` is next awaited.
    void this.waitForWrites();
    this.queued.push({ stored: this.storing, bytes: this.bytes });
    this.bytes = 0;
    while (this.queued.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_QUEUED_BYTES)
      await this.queued.shift()?.stored;
  }

  private async write(batch: RunToStore[]): Promise<void> {
    if (batch.length === 0) return;
    for (const part of (await shouldThrottleJobs()) ? shortBatches(batch) : [batch])
      await storeBatch(part, {
        collectionId: await this.ensureCollection(),
        report: this.report,
        counted: this.counted,
        columnTypes: (await this.settings()).columnTypes,
      });
    const tournamentIds = batch.flatMap(({ tournamentRound }) => tournamentRound?.tournamentId ?? []);
    if (tournamentIds.length > 0) await applyRoundResults(tournamentIds);
    // The settings may change during a long import.
    this.scoring = await loadScoring();
  }

  /** Called only when there is something to store, so that a failed import leaves no empty collection. */
  async ensureCollection(): Promise<number> {
    return (this.collectionId ??= await findOrCreateCollection(this.collection));
  }
}

async function findOrCreateCollection({ jobId, ...collection }: TargetCollection): Promise<number> {
  const job = jobId
    ? await db().job.findUnique({ where: { id: jobId }, select: { collectionId: true } })
    : null;
  if (job?.collectionId) return job.collectionId;
  await db().collection.createMany({ data: collection, skipDuplicates: true });
  const { id } = await db().collection.findUniqueOrThrow({ where: { name: collection.name } });
  if (job) await db().job.updateMany({ where: { id: jobId }, data: { collectionId: id } });
  return id;
}

const turnsIn = (batch: RunToStore[]): number => batch.reduce((sum, { turnCount }) => sum + turnCount, 0);

function shortBatches(batch: RunToStore[]): RunToStore[][] {
  const parts: RunToStore[][] = [];
  for (const prepared of batch) {
    const last = parts.at(-1);
    if (last && turnsIn([...last, prepared]) <= MAX_TURNS_IN_SHORT_BATCH) last.push(prepared);
    else parts.push([prepared]);
  }
  return parts;
}
