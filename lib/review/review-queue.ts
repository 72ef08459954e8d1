import { db, sql, type Sql } from "../platform/db/client";
import type { Tag } from "../trajectory/behavior-words";
import type { Selection } from "../trajectory/selection";
import { selected } from "../trajectory/selection-sql";
import type { Severity, TurnRef, TurnStatus } from "../trajectory/status";

export interface RailTurn {
  turnIndex: number;
  status: TurnStatus;
  severity: Severity | null;
  refused: boolean;
  tags: Tag[];
  /** The start of its first command. */
  summary: string | null;
}

export function loadRail(trajectoryId: string): Promise<RailTurn[]> {
  return db().$queryRaw<RailTurn[]>`
    SELECT s."turnIndex", s.status, s.severity, u.refused, b.tags, left(u.commands->0->>'text', 80) AS summary
    FROM "TurnState" s JOIN "TurnBehavior" b USING ("trajectoryId", "turnIndex")
    JOIN "Turn" u ON u."trajectoryId" = s."trajectoryId" AND u.index = s."turnIndex"
    WHERE s."trajectoryId" = ${trajectoryId} ORDER BY 1`;
}

/** The first pending turn in a selection, or in one trajectory. */
export async function firstPendingTurn(selection: Selection): Promise<TurnRef | null> {
  const [turn] = await db().$queryRaw<TurnRef[]>`
    SELECT "trajectoryId", "turnIndex" FROM "TurnState" WHERE status = 'pending' AND "trajectoryId" = (
      SELECT t.id FROM "Trajectory" t WHERE t."pendingCount" > 0 AND ${selected(selection)} ORDER BY t.position LIMIT 1)
    ORDER BY "turnIndex" LIMIT 1`;
  return turn ?? null;
}

export interface Neighbours {
  previous: string | null;
  next: string | null;
  /** The next with something to review, wrapping round to the start. */
  nextPending: string | null;
}

export async function neighboursOf(trajectoryId: string, selection: Selection): Promise<Neighbours> {
  const first = (condition: Sql, order: Sql): Sql => sql`
    (SELECT t.id FROM "Trajectory" t WHERE ${selected(selection)} AND t."turnCount" > 0 AND ${condition} ORDER BY ${order} LIMIT 1)`;
  const [neighbours] = await db().$queryRaw<Neighbours[]>`
    SELECT ${first(sql`t.position < here.position`, sql`t.position DESC`)} AS previous,
      ${first(sql`t.position > here.position`, sql`t.position`)} AS next,
      coalesce(
        ${first(sql`t."pendingCount" > 0 AND t.position > here.position`, sql`t.position`)},
        ${first(sql`t."pendingCount" > 0 AND t.position < here.position`, sql`t.position`)}) AS "nextPending"
    FROM "Trajectory" here WHERE here.id = ${trajectoryId}`;
  return neighbours ?? { previous: null, next: null, nextPending: null };
}
