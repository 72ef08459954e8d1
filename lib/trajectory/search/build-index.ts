import { setImmediate as yieldToIo } from "node:timers/promises";
import { db, joinSql, sql, table, type Sql } from "../../platform/db/client";
import { shouldThrottleJobs } from "../../platform/db/embedded/job-throttle";
import { buildEntry, type SearchEntry, type StoredText } from "./search-entry";
import { MAX_INDEXED_TOKENS } from "./search-index";
import { textsAt } from "./searched-texts";

const MAX_BATCH = 100;
// A short batch is one that a page can wait for.
const BATCH_TOKENS = { usual: 500_000, short: 40_000 };
const TOKENS_A_TURN = 100;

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
  async function work(): Promise<void> {
    for await (const batch of batches) {
      signal?.throwIfAborted();
      await db().$executeRaw(insertEntries(await buildEntries(batch)));
      onBatch?.(batch.length);
    }
  }
  // The database reads or stores one batch while the other is built. If either fails, that ends the batches for both.
  const working = [work(), work()];
  await Promise.allSettled(working);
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

type BuiltEntry = Unindexed & SearchEntry;

async function buildEntries(batch: Unindexed[]): Promise<BuiltEntry[]> {
  const rows = await db().$queryRaw<(StoredText & { position: number })[]>`
    SELECT t.position, number AS index, found.part, found.text
    FROM "Trajectory" t, generate_series(0, t."turnCount") number, LATERAL (${textsAt(table("t"), sql`number`)}) found
    WHERE t.position = ANY(${batch.map(({ position }) => position)}::int[])`;
  const texts = new Map(batch.map(({ position }): [number, StoredText[]] => [position, []]));
  for (const row of rows) texts.get(row.position)?.push(row);
  const entries = [];
  for (const one of batch) {
    entries.push({ ...one, ...buildEntry(one.turnCount, texts.get(one.position) ?? []) });
    await yieldToIo();
  }
  return entries;
}

function insertEntries(entries: BuiltEntry[]): Sql {
  // One binary parameter holds every word list and filter, since escaping them would cost more than building them.
  const chunks: Uint8Array[] = [];
  let length = 0;
  const add = (bytes: Uint8Array): [start: number, length: number] => {
    chunks.push(bytes);
    length += bytes.length;
    return [length - bytes.length + 1, bytes.length];
  };
  const turns = entries.flatMap(({ position, turnFilters }) =>
    turnFilters.map((one) => [position, ...add(one)]),
  );
  const stripes = entries.flatMap(({ position, stripes }) =>
    stripes.map(({ words, filter }, stripe) => [position, stripe, ...add(words), ...add(filter)]),
  );
  const column = (rows: number[][], index: number): Sql =>
    sql`${`{${rows.map((row) => row[index]).join()}}`}::text::int[]`;
  const columns = (rows: number[][]): Sql => joinSql((rows[0] ?? []).map((_, index) => column(rows, index)));

  // A change that is under way holds the row's lock, one that is over has given it a new version, and one that comes
  // later waits for this statement and then drops the entry. Stripes are stored in order, so that each is read in few pages.
  return sql`
    WITH packed AS MATERIALIZED (SELECT ${Buffer.concat(chunks)}::bytea AS bytes), unchanged AS (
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
