// A change of text only drops its trajectory's entry. Entries are built later, in bulk.
import { db, sql, type Db, type Sql } from "../../platform/db/client";

/**
 * About 6 MB of text. A longer trajectory gets no entry, so every search reads it. Text such as base64 has an entry
 * seven times its size, which takes seventy times its size in memory to build.
 */
export const MAX_INDEXED_TOKENS = 2_000_000;

export const isIndexed = (t: Sql): Sql =>
  sql`EXISTS (SELECT FROM "SearchEntry" WHERE position = ${t}.position)`;

/** Call it inside `changeTurns` when a trajectory's text, its turns' numbers or a current rewrite changes. */
export async function dropSearchEntry(tx: Db, trajectoryId: string): Promise<void> {
  await tx.$executeRaw`DELETE FROM "SearchEntry" WHERE position = (SELECT position FROM "Trajectory" WHERE id = ${trajectoryId})`;
}

/** Those that wait for an entry. */
export async function countUnindexed(): Promise<number> {
  const [{ count }] = await db().$queryRaw<[{ count: number }]>`
    SELECT ((SELECT count(*) FROM "Trajectory") - (SELECT count(*) FROM "SearchEntry"))::int AS count`;
  // This one reads every row, so it is asked only when an entry is missing.
  const tooLong = { tokens: { gt: MAX_INDEXED_TOKENS }, searchEntry: null };
  return count && count - (await db().trajectory.count({ where: tooLong }));
}
