// A change of text only drops its trajectory's entry. Entries are built later, in bulk.
import { db, sql, type Db, type Sql } from "../../platform/db/client";

export const isIndexed = (t: Sql): Sql =>
  sql`EXISTS (SELECT FROM "SearchEntry" WHERE position = ${t}.position)`;

/** Call it inside `changeTurns` when a trajectory's text, its turns' numbers or a current rewrite changes. */
export async function dropSearchEntry(tx: Db, trajectoryId: string): Promise<void> {
  await tx.$executeRaw`DELETE FROM "SearchEntry" WHERE position = (SELECT position FROM "Trajectory" WHERE id = ${trajectoryId})`;
}

export async function countUnindexed(): Promise<number> {
  const [{ count }] = await db().$queryRaw<[{ count: number }]>`
    SELECT ((SELECT count(*) FROM "Trajectory") - (SELECT count(*) FROM "SearchEntry"))::int AS count`;
  return count;
}
