import { db, sql, type Sql } from "../../platform/db/client";
import { getTrajectory } from "../../trajectory/list-trajectories";
import type { Tag } from "../../trajectory/model/behavior";
import type { Severity, TurnRef, TurnStatus } from "../../trajectory/model/status";
import type { TrajectoryRow } from "../../trajectory/model/trajectory-row";
import type { Selection } from "../../trajectory/selection/selection";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { isBlind } from "./orders";
import type { Queue } from "./queue";

export interface RailTurn {
  turnIndex: number;
  status: TurnStatus;
  severity: Severity | null;
  refused: boolean;
  sourceMasked: boolean;
  tags: Tag[];
  /** The start of its first command. */
  summary: string | null;
}

/** What the review screen shows of the trajectory around a turn. */
export interface TrajectoryOutline extends Pick<
  TrajectoryRow,
  "id" | "title" | "model" | "tournament" | "outcome" | "invalidSubmission" | "excludedBy" | "exclusionNote"
> {
  rail: RailTurn[];
  previous: TurnRef | null;
  next: TurnRef | null;
}

export async function loadOutline(trajectoryId: string, queue: Queue): Promise<TrajectoryOutline> {
  const blind = isBlind(queue);
  const [row, rail, previous, next] = await Promise.all([
    getTrajectory(trajectoryId),
    db().$queryRaw<RailTurn[]>`
      SELECT s."turnIndex", s.status, s.severity, u.refused, u."sourceMasked", b.tags, left(u.commands->0->>'text', 80) AS summary
      FROM "TurnState" s JOIN "TurnBehavior" b USING ("trajectoryId", "turnIndex")
      JOIN "Turn" u ON u."trajectoryId" = s."trajectoryId" AND u.index = s."turnIndex"
      WHERE s."trajectoryId" = ${trajectoryId} ORDER BY 1`,
    blind ? null : neighbour(trajectoryId, queue.selection, sql`<`, sql`DESC`),
    blind ? null : neighbour(trajectoryId, queue.selection, sql`>`, sql`ASC`),
  ]);
  const { id, title, model, tournament, outcome, invalidSubmission, excludedBy, exclusionNote } = row;
  return {
    ...{ id, title, model, tournament, outcome, invalidSubmission, previous, next },
    excludedBy: blind ? null : excludedBy,
    exclusionNote: blind ? null : exclusionNote,
    rail: blind ? rail.map((turn) => ({ ...turn, status: blindStatus(turn.status), severity: null })) : rail,
  };
}

export const blindStatus = (status: TurnStatus): TurnStatus =>
  status === "idle" || status === "unwritten" ? status : "pending";

const FIRST_PENDING = sql`coalesce((SELECT min("turnIndex") FROM "TurnState" WHERE "trajectoryId" = t.id AND status = 'pending'), 1)`;

async function neighbour(
  trajectoryId: string,
  selection: Selection,
  side: Sql,
  direction: Sql,
): Promise<TurnRef | null> {
  const [turn] = await db().$queryRaw<TurnRef[]>`
    SELECT t.id AS "trajectoryId", ${FIRST_PENDING} AS "turnIndex" FROM "Trajectory" t
    WHERE ${isSelected("t", selection)} AND t."turnCount" > 0 AND t.position ${side} (SELECT position FROM "Trajectory" WHERE id = ${trajectoryId})
    ORDER BY t.position ${direction} LIMIT 1`;
  return turn ?? null;
}

export async function firstPendingIn(trajectoryId: string): Promise<TurnRef> {
  const [turn] = await db().$queryRaw<TurnRef[]>`
    SELECT t.id AS "trajectoryId", ${FIRST_PENDING} AS "turnIndex" FROM "Trajectory" t WHERE t.id = ${trajectoryId}`;
  return turn ?? { trajectoryId, turnIndex: 1 };
}
