import { column, db, joinSql, sql, type Db, type Sql } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { noSuchTrajectory } from "../trajectory/list-trajectories";
import type { TurnRef } from "../trajectory/model/status";
import { isAudited, isBulkApproved, isClosingAnswer, isFlagged } from "./conditions";
import { MISTALLIED, refreshFindingTallies, refreshTallies } from "./tallies";

/** Each counter of a `Trajectory`, and the turns that it counts. */
const COUNTED = Object.entries({
  unwrittenCount: sql`status = 'unwritten'`,
  pendingCount: sql`status = 'pending'`,
  approvedCount: sql`status = 'approved'`,
  rejectedCount: sql`status = 'rejected'`,
  disputedCount: sql`status = 'disputed'`,
  flaggedCount: sql`status = 'pending' AND ${isFlagged("s")}`,
  bulkCount: isBulkApproved("s"),
  auditedCount: sql`status = 'pending' AND ${isAudited("s")}`,
});

const COUNTERS = joinSql(COUNTED.map(([name]) => column(name)));
const OWN_TURNS = sql`"TurnState" s WHERE "trajectoryId" = t.id AND t."excludedBy" IS NULL`;
const countOf = (condition: Sql): Sql => sql`count(*) FILTER (WHERE ${condition})`;

const RECOUNT = sql`SELECT ${joinSql(COUNTED.map(([, condition]) => countOf(condition)))} FROM ${OWN_TURNS}`;

/** Those whose counters or tallies differ from a recount. */
export function miscountedTrajectories(): Promise<{ trajectoryId: string }[]> {
  return db().$queryRaw`
    SELECT id AS "trajectoryId" FROM "Trajectory" t WHERE (${COUNTERS}) <> (${RECOUNT}) UNION ${MISTALLIED}`;
}

/**
 * The one way to change TurnState, rewrites and findings. It locks the trajectories, so that changes to one happen in
 * sequence, and recounts their counters and tallies in the same transaction.
 */
export function changeTurns<Result>(
  trajectories: string | string[],
  change: (tx: Db) => Promise<Result>,
): Promise<Result> {
  const ids = [trajectories].flat();
  return db().$transaction(async (tx) => {
    const locked = await tx.$queryRaw<
      unknown[]
    >`SELECT 1 FROM "Trajectory" WHERE id = ANY(${ids}::text[]) ORDER BY id FOR NO KEY UPDATE`;
    if (locked.length === 0 && typeof trajectories === "string") throw noSuchTrajectory(trajectories);
    const result = await change(tx);
    await recount(tx, ids);
    return result;
  });
}

/** `changeTurns` for a change to one turn's status and nothing else. Of the other turns, it reads only their findings. */
export function changeOneTurn(turn: TurnRef, change: (tx: Db) => Promise<void>): Promise<void> {
  return db().$transaction(async (tx) => {
    const locked = await tx.$queryRaw<
      unknown[]
    >`SELECT 1 FROM "Trajectory" WHERE id = ${turn.trajectoryId} FOR NO KEY UPDATE`;
    if (locked.length === 0) throw noSuchTrajectory(turn.trajectoryId);
    await countTurn(tx, turn, sql`-`);
    await change(tx);
    const { hasFinding } = await countTurn(tx, turn, sql`+`);
    if (hasFinding) await refreshFindingTallies(tx, turn.trajectoryId);
  });
}

/** Adds a turn to the counters that count it, or takes it away. */
async function countTurn(
  tx: Db,
  { trajectoryId, turnIndex }: TurnRef,
  sign: Sql,
): Promise<{ hasFinding: boolean }> {
  const counts = COUNTED.map(([name, condition]) => sql`t.${column(name)} ${sign} ${countOf(condition)}`);
  const [turn] = await tx.$queryRaw<[{ hasFinding: boolean }]>`
    UPDATE "Trajectory" t SET (${COUNTERS}) = (SELECT ${joinSql(counts)} FROM ${OWN_TURNS} AND "turnIndex" = ${turnIndex})
    WHERE id = ${trajectoryId}
    RETURNING EXISTS (SELECT FROM "Finding" WHERE "trajectoryId" = t.id AND "turnIndex" = ${turnIndex}) AS "hasFinding"`;
  return turn;
}

/** Call it only for a trajectory that is made inside `changeTurns`, which recounts the others. */
export async function recount(tx: Db, ids: string[]): Promise<void> {
  await tx.$executeRaw`UPDATE "Trajectory" t SET (${COUNTERS}) = (${RECOUNT}) WHERE id = ANY(${ids}::text[])`;
  await refreshTallies(tx, ids);
}

const TRAJECTORIES_PER_TRANSACTION = 100;

/** For a change to any number of trajectories, in transactions short enough not to keep reviewers waiting. Sums its counts. */
export async function changeTurnsInBatches(
  rows: { trajectoryId: string }[],
  change: (tx: Db, ids: string[]) => Promise<number>,
): Promise<number> {
  const waiting = [...new Set(rows.map(({ trajectoryId }) => trajectoryId))];
  let changed = 0;
  while (waiting.length > 0) {
    const ids = waiting.splice(0, TRAJECTORIES_PER_TRANSACTION);
    changed += await changeTurns(ids, (tx) => change(tx, ids));
  }
  return changed;
}

/** The state of a turn that ran a command, which is the only kind that can be rewritten or judged. */
export async function requireExecutedTurn(tx: Db, { trajectoryId, turnIndex }: TurnRef) {
  const state = await tx.turnState.findUnique({
    where: { trajectoryId_turnIndex: { trajectoryId, turnIndex } },
  });
  if (!state) throw noSuchTurn({ trajectoryId, turnIndex });
  if (state.status === "idle") throw notRewritable(turnIndex);
  return state;
}

/** The number of the turn that is a trajectory's closing answer, if it has one. */
export async function closingAnswerOf(trajectoryId: string, tx: Db = db()): Promise<number | undefined> {
  const [answer] = await tx.$queryRaw<{ turnIndex: number }[]>`
    SELECT s."turnIndex" FROM "Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id
    WHERE t.id = ${trajectoryId} AND ${isClosingAnswer("s", "t")}`;
  return answer?.turnIndex;
}

export const noSuchTurn = ({ trajectoryId, turnIndex }: TurnRef): FilmroomError =>
  new FilmroomError("not-found", `Trajectory ${trajectoryId} has no turn ${turnIndex}.`);

export const notRewritable = (turnIndex: number): FilmroomError =>
  new FilmroomError(
    "conflict",
    `Turn ${turnIndex} ran no command or is masked in its source, so it has no rewrite.`,
  );
