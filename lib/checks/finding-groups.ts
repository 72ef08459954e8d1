import { z } from "zod";
import { db, sql, type Sql } from "../platform/db/client";
import type { RewriteRef, Severity } from "../trajectory/model/status";
import { isAboutTurns, type Selection } from "../trajectory/selection/selection";
import { isSelected } from "../trajectory/selection/selection-sql";
import { changeTurnsInBatches } from "../turns/change-turns";
import { hasError, isFlagged, isSameVersion } from "../turns/conditions";
import { isSelectedTurn } from "../turns/select-turns";
import { PENDING_FINDINGS, tallyFindings } from "../turns/tallies";
import { refreshFlags } from "../turns/turn-state";

export const groupSchema = z.object({
  check: z.string().min(1).max(100),
  wording: z.string().min(1).max(500),
  /** Narrows it to findings that are the same to the letter. */
  message: z.string().min(1).max(1000).optional(),
});
export type Group = z.infer<typeof groupSchema>;

export interface GroupSummary extends Group {
  severity: Severity;
  example: string;
  /** Pending turns that it flags. */
  turns: number;
  dismissed: number;
}

const SAMPLE_SIZE = 20;

// A dismissal may unflag its turn, and must stay in reach under `review:flagged` to be brought back.
const IS_OR_WAS_FLAGGED = sql`(${isFlagged("s")} OR f."dismissedBy" IS NOT NULL)`;

const isQueued = (selection: Selection): Sql => isSelectedTurn("t", "s", selection, IS_OR_WAS_FLAGGED);

// Findings on the current rewrite of a turn that waits in the selection's queue.
const waiting = (selection: Selection): Sql => sql`${PENDING_FINDINGS} AND ${isQueued(selection)}`;

const isIn = ({ check, wording, message }: Group): Sql =>
  sql`f."check" = ${check} AND f.wording = ${wording} AND ${message === undefined ? sql`true` : sql`f.message = ${message}`}`;

/** Of a `TurnState`. */
export function isFlaggedBy(state: string, group: Group): Sql {
  return sql`EXISTS (SELECT FROM "Finding" f WHERE ${isIn(group)} AND f."dismissedBy" IS NULL AND ${isSameVersion("f", state)})`;
}

export function listGroups(selection: Selection, only?: Group): Promise<GroupSummary[]> {
  const isListed = only ? isIn(only) : sql`true`;
  // The stored tallies are of whole trajectories and whole groups. Postgres skips a LEFT JOIN that no condition needs.
  const tallies =
    isAboutTurns(selection) || only?.message !== undefined
      ? tallyFindings(sql`${isQueued(selection)} AND ${isListed}`)
      : sql`SELECT f.* FROM "FindingTally" f LEFT JOIN "Trajectory" t ON t.id = f."trajectoryId"
          WHERE ${isSelected("t", selection)} AND ${isListed}`;
  return db().$queryRaw`
    SELECT "check", wording, max(severity) AS severity, sum(turns)::int AS turns, sum(dismissed)::int AS dismissed,
      min(example) AS example
    FROM (${tallies}) tallies GROUP BY 1, 2 ORDER BY 3 DESC, 4 DESC, 1, 2`;
}

/** The messages that recur in a group, since one false alarm may make up most of it. */
export function listRecurring(
  selection: Selection,
  group: Group,
): Promise<{ message: string; turns: number }[]> {
  return db().$queryRaw`
    SELECT f.message, count(DISTINCT (t.id, s."turnIndex"))::int AS turns
    FROM ${waiting(selection)} AND ${isIn(group)} AND f."dismissedBy" IS NULL AND f.message <> f.wording
    GROUP BY 1 HAVING count(DISTINCT (t.id, s."turnIndex")) > 1 ORDER BY 2 DESC, 1 LIMIT 8`;
}

/** Spread by a hash, so that it is not just the first trajectory's, and is the same after a reload. */
export function sampleGroup(selection: Selection, group: Group): Promise<RewriteRef[]> {
  return db().$queryRaw`
    SELECT s."trajectoryId", s."turnIndex", s.version FROM ${waiting(selection)} AND ${isIn(group)} AND f."dismissedBy" IS NULL
    GROUP BY 1, 2, 3 ORDER BY md5(s."trajectoryId" || s."turnIndex") LIMIT ${SAMPLE_SIZE}`;
}

/** With no reviewer, brings the dismissed ones back. An error cannot be dismissed. Gives the number of findings. */
export async function dismissGroup(
  selection: Selection,
  group: Group,
  reviewer: string | null,
): Promise<number> {
  const findings = await db().$queryRaw<{ id: number; trajectoryId: string }[]>`
    SELECT f.id, s."trajectoryId" FROM ${waiting(selection)} AND ${isIn(group)} AND NOT ${hasError("f")}
      AND (f."dismissedBy" IS NULL) = ${reviewer !== null}`;
  const idsIn = new Map<string, number[]>(findings.map(({ trajectoryId }) => [trajectoryId, []]));
  for (const { id, trajectoryId } of findings) idsIn.get(trajectoryId)?.push(id);
  return changeTurnsInBatches(findings, async (tx, ids) => {
    const count = await tx.$executeRaw`
      UPDATE "Finding" SET "dismissedBy" = ${reviewer} WHERE id = ANY(${ids.flatMap((id) => idsIn.get(id) ?? [])}::int[])`;
    await refreshFlags(tx, ids);
    return count;
  });
}
