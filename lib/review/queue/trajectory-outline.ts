import { db, sql, type Sql } from "../../platform/db/client";
import { getTrajectory } from "../../trajectory/list-trajectories";
import type { TurnRef, TurnStatus } from "../../trajectory/model/status";
import type { TrajectoryRow } from "../../trajectory/model/trajectory-row";
import type { Selection } from "../../trajectory/selection/selection";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { loadOutlineTurns, type OutlineTurn } from "../reader/outline";
import { isBlind } from "./orders";
import type { Queue } from "./queue";
import type { RailPage } from "./rail-pages";

/** What the review screen shows of the trajectory around a turn. */
export interface TrajectoryOutline extends Pick<
  TrajectoryRow,
  "id" | "title" | "model" | "tournament" | "outcome" | "invalidSubmission" | "excludedBy" | "exclusionNote"
> {
  turnCount: number;
  previous: TurnRef | null;
  next: TurnRef | null;
}

export async function loadOutline(trajectoryId: string, queue: Queue): Promise<TrajectoryOutline> {
  const blind = isBlind(queue);
  const [row, previous, next] = await Promise.all([
    getTrajectory(trajectoryId),
    blind ? null : neighbour(trajectoryId, queue.selection, sql`<`, sql`DESC`),
    blind ? null : neighbour(trajectoryId, queue.selection, sql`>`, sql`ASC`),
  ]);
  const { id, title, model, tournament, outcome, invalidSubmission, excludedBy, exclusionNote } = row;
  return {
    ...{ id, title, model, tournament, outcome, invalidSubmission, previous, next },
    turnCount: row.turns,
    excludedBy: blind ? null : excludedBy,
    exclusionNote: blind ? null : exclusionNote,
  };
}

export interface LoadedPage extends RailPage {
  turns: OutlineTurn[];
}

export async function loadRailPage(page: RailPage, queue: Queue): Promise<LoadedPage> {
  const turns = await loadOutlineTurns(page.trajectoryId, page);
  const blinded = (turn: OutlineTurn): OutlineTurn => ({
    ...turn,
    status: blindStatus(turn.status),
    severity: null,
    badAction: false,
  });
  return { ...page, turns: isBlind(queue) ? turns.map(blinded) : turns };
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
