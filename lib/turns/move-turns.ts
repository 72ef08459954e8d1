// For a trajectory whose run has been read again. Call these inside `changeTurns`.
import { column, joinSql, sql, type Db, type Sql } from "../platform/db/client";
import { Prisma } from "../platform/db/generated/client";
import { dropSearchEntry } from "../trajectory/search/search-index";
import { refreshFlags, refreshReviewStatus } from "./turn-state";

/** From a turn's old number to its new one. */
export type TurnPairs = Map<number, number>;

const pairList = (pairs: TurnPairs): Sql =>
  sql`unnest(${[...pairs.keys()]}::int[], ${[...pairs.values()]}::int[]) AS pair (before, after)`;

/** Renumbers turns with all that belongs to them. Each new number must be free, or another's old one. */
export async function renumberTurns(tx: Db, id: string, pairs: TurnPairs): Promise<void> {
  const moved = [...pairs].filter(([before, after]) => before !== after);
  if (moved.length === 0) return;
  // Through negative numbers, since a key must be unique after every row.
  const steps = [
    moved.map(([before, after]) => [before, -after] as const),
    moved.map(([, after]) => [-after, after] as const),
  ];
  for (const step of steps) {
    const list = pairList(new Map(step));
    // Whatever has a key to its turn follows it.
    await tx.$executeRaw`UPDATE "Turn" SET index = after FROM ${list} WHERE "trajectoryId" = ${id} AND index = before`;
    await tx.$executeRaw`UPDATE "SpotCheckTurn" SET "turnIndex" = after FROM ${list} WHERE "trajectoryId" = ${id} AND "turnIndex" = before`;
  }
}

/** Gives another trajectory copies of all the turns, with no rewrite, verdict or comment. */
export async function copyBareTurns(tx: Db, from: string, to: string): Promise<void> {
  for (const name of ["TrajectoryText", "Turn", "TurnBehavior"] as const) {
    const fields = Object.keys(Prisma[`${name}ScalarFieldEnum`]).filter((field) => field !== "trajectoryId");
    const columns = joinSql(fields.map(column));
    await tx.$executeRaw`
      INSERT INTO ${column(name)} ("trajectoryId", ${columns}) SELECT ${to}, ${columns} FROM ${column(name)} WHERE "trajectoryId" = ${from}`;
  }
  await tx.$executeRaw`
    INSERT INTO "TurnState" ("trajectoryId", "turnIndex", status)
    SELECT ${to}, "turnIndex", (CASE status WHEN 'idle' THEN 'idle' ELSE 'unwritten' END)::"TurnStatus"
    FROM "TurnState" WHERE "trajectoryId" = ${from}`;
}

export interface TurnWork {
  turnIndex: number;
  hasRewrite: boolean;
  /** Someone has given it a verdict, or written a version. */
  isReviewed: boolean;
  hasComment: boolean;
  badAction: boolean;
}

/** The turns that have a rewrite, a verdict or a comment. */
export function turnsWithWork(tx: Db, id: string): Promise<TurnWork[]> {
  const has = (name: string, condition = sql`true`): Sql =>
    sql`EXISTS (SELECT FROM ${column(name)} WHERE "trajectoryId" = ${id} AND "turnIndex" = s."turnIndex" AND ${condition})`;
  return tx.$queryRaw`
    SELECT * FROM (
      SELECT "turnIndex", "badAction", ${has("Rewrite")} AS "hasRewrite", ${has("Comment")} AS "hasComment",
        ${has("Verdict")} OR ${has("Rewrite", sql`origin = 'person'`)} AS "isReviewed"
      FROM "TurnState" s WHERE "trajectoryId" = ${id}
    ) turns WHERE "hasRewrite" OR "isReviewed" OR "hasComment" ORDER BY "turnIndex"`;
}

/** Moves turns' rewrites and verdicts to turns of another trajectory that have no verdict, after any versions that those have. */
export async function moveReviews(tx: Db, from: string, to: string, pairs: TurnPairs): Promise<void> {
  if (pairs.size === 0) return;
  for (const [before, after] of pairs) {
    const [source, target] = [
      { trajectoryId: from, turnIndex: before },
      { trajectoryId: to, turnIndex: after },
    ];
    const last = (await tx.rewrite.aggregate({ where: target, _max: { version: true } }))._max.version ?? 0;
    const data = { ...target, version: { increment: last } };
    await tx.rewrite.updateMany({ where: source, data: { ...data, replaces: { increment: last } } });
    await tx.verdict.updateMany({ where: source, data });
    // A spot check that holds both turns keeps both rows.
    const inBoth = await tx.spotCheckTurn.findMany({ where: target, select: { spotCheckId: true } });
    await tx.spotCheckTurn.updateMany({
      where: { ...source, spotCheckId: { notIn: inBoth.map(({ spotCheckId }) => spotCheckId) } },
      data,
    });
    const { version, origin } = await tx.turnState.findUniqueOrThrow({
      where: { trajectoryId_turnIndex: source },
    });
    if (version === null) continue;
    await tx.turnState.updateMany({ where: target, data: { version: version + last, origin } });
    await tx.turnState.updateMany({ where: source, data: { version: null, origin: null } });
  }
  for (const id of [from, to]) await dropSearchEntry(tx, id);
  await refreshFlags(tx, [from, to]);
  await refreshReviewStatus(
    tx,
    [...pairs].flatMap(([before, after]) => [
      { trajectoryId: from, turnIndex: before },
      { trajectoryId: to, turnIndex: after },
    ]),
  );
}

export async function moveComments(tx: Db, from: string, to: string, pairs: TurnPairs): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Comment" SET "trajectoryId" = ${to}, "turnIndex" = after FROM ${pairList(pairs)}
    WHERE "trajectoryId" = ${from} AND "turnIndex" = before`;
}
