import { db, joinSql, sql, table, type Sql } from "../../platform/db/client";
import { shouldThrottleJobs } from "../../platform/db/embedded/job-throttle";
import { Threads } from "../../platform/threads";
import { packEntries, type PackedEntries, type TextsToIndex } from "./pack-entries";
import type { StoredText } from "./search-entry";
import { MAX_INDEXED_TOKENS } from "./search-index";
import { textsAt } from "./searched-texts";

const MAX_BATCH = 100;
// A short batch is one that a page can wait for.
const BATCH_TOKENS = { usual: 250_000, short: 40_000 };
const [TOKENS_A_TURN, BYTES_A_TOKEN] = [100, 3];
// More would wait for the database.
const [MAX_THREADS, BATCHES_AT_ONCE] = [2, 4];

interface Unindexed {
  position: number;
  turnCount: number;
  tokens: number;
  /** Of its row, which every `changeTurns` writes. */
  version: string;
}

/** Goes once through the trajectories that have no entry. One that changes meanwhile is left for the next time. */
export async function indexTrajectories(
  signal?: AbortSignal,
  onBatch?: (size: number) => void,
): Promise<void> {
  const batches = unindexedBatches();
  const threads = new Threads("indexer", { packEntries }, MAX_THREADS);
  async function work(): Promise<void> {
    for await (const batch of batches) {
      signal?.throwIfAborted();
      const bytes = batch.reduce((sum, { tokens }) => sum + tokens * BYTES_A_TOKEN, 0);
      const packed = await threads.run("packEntries", await loadTexts(batch), bytes);
      await db().$executeRaw(insertEntries(batch, packed));
      onBatch?.(batch.length);
    }
  }
  // The database reads or stores some batches while others are built. If one fails, that ends the batches for all.
  const working = Array.from({ length: BATCHES_AT_ONCE }, work);
  await Promise.allSettled(working);
  await threads.close();
  await Promise.all(working);
}

async function* unindexedBatches(): AsyncGenerator<Unindexed[]> {
  for (let after = 0; ;) {
    const waiting = await db().$queryRaw<Unindexed[]>`
      SELECT position, "turnCount", greatest(tokens, "turnCount" * ${TOKENS_A_TURN}) AS tokens, xmin::text AS version
      FROM "Trajectory" t WHERE position > ${after} AND (tokens > ${MAX_INDEXED_TOKENS}) IS NOT TRUE
        AND NOT EXISTS (SELECT FROM "SearchEntry" WHERE position = t.position AND position > ${after})
      ORDER BY position LIMIT ${MAX_BATCH}`;
    if (waiting.length === 0) return;
    let room = (await shouldThrottleJobs()) ? BATCH_TOKENS.short : BATCH_TOKENS.usual;
    const batch = waiting.filter(({ tokens }, index) => (room -= tokens) >= 0 || index === 0);
    after = batch.at(-1)?.position ?? after;
    yield batch;
  }
}

async function loadTexts(batch: Unindexed[]): Promise<TextsToIndex[]> {
  const rows = await db().$queryRaw<(StoredText & { position: number })[]>`
    SELECT t.position, number AS index, found.part, found.text
    FROM "Trajectory" t, generate_series(0, t."turnCount") number, LATERAL (${textsAt(table("t"), sql`number`)}) found
    WHERE t.position = ANY(${batch.map(({ position }) => position)}::int[])`;
  const texts = new Map(batch.map(({ position }): [number, StoredText[]] => [position, []]));
  for (const row of rows) texts.get(row.position)?.push(row);
  return batch.map(({ position, turnCount }) => ({ position, turnCount, texts: texts.get(position) ?? [] }));
}

function insertEntries(entries: Unindexed[], { bytes, turns, stripes }: PackedEntries): Sql {
  const columns = (arrays: string[]): Sql => joinSql(arrays.map((array) => sql`${array}::text::int[]`));
  // A change that is under way holds the row's lock, one that is over has given it a new version, and one that comes
  // later waits for this statement and then drops the entry. Stripes are stored in order, so that each is read in few pages.
  return sql`
    WITH packed AS MATERIALIZED (SELECT ${bytes}::bytea AS bytes), unchanged AS (
      SELECT t.position FROM "Trajectory" t
      JOIN unnest(${entries.map(({ position }) => position)}::int[], ${entries.map(({ version }) => version)}::text[])
        AS seen (position, version) ON seen.position = t.position AND seen.version = t.xmin::text
      FOR SHARE OF t SKIP LOCKED
    ), entries AS (
      INSERT INTO "SearchEntry" (position, "turnFilters")
      SELECT position, array_agg(substr((SELECT bytes FROM packed), start, length) ORDER BY start)
      FROM unnest(${columns(turns)}) AS turn (position, start, length) JOIN unchanged USING (position)
      GROUP BY position ORDER BY position ON CONFLICT DO NOTHING RETURNING position
    )
    INSERT INTO "SearchStripe" (position, stripe, words, filter)
    SELECT position, stripe, substr((SELECT bytes FROM packed), "wordsStart", "wordsLength"), substr((SELECT bytes FROM packed), start, length)
    FROM (SELECT * FROM unnest(${columns(stripes)}) AS given (position, stripe, "wordsStart", "wordsLength", start, length)
      WHERE position IN (SELECT position FROM entries) ORDER BY stripe, position) ordered`;
}
