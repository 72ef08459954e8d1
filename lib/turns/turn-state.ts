// The only writer of TurnState. Call all but `firstStates` inside `changeTurns`, which keeps the counters in step.
import { column, joinSql, sql, type Db } from "../platform/db/client";
import { insertRows, type RowOf } from "../platform/db/insert-rows";
import type { RewriteOrigin, RewriteRef, TurnRef, TurnStatus } from "../trajectory/model/status";
import { isRewritable, type Turn } from "../trajectory/model/turn";
import { dropSearchEntry } from "../trajectory/search/search-index";
import { isNotRetracted, isSameTurn, isSameVersion } from "./conditions";
import { idleStatusOf, reviewStatusOf, type GivenVerdict } from "./review-status";
import { turnList } from "./select-turns";
import { priorityOf, worstSeverity, type GradedFinding } from "./severity";

type NewTurn = Pick<Turn, "index" | "commands" | "sourceMasked">;
type NewTurnRow = NewTurn & { trajectoryId: string };

const firstStatus = (turn: NewTurn): TurnStatus => (isRewritable(turn) ? "unwritten" : "idle");

/** The counters of a trajectory that has just been imported. */
export const firstCounters = (turns: NewTurn[]): Pick<RowOf<"Trajectory">, "unwrittenCount"> => ({
  unwrittenCount: turns.filter(isRewritable).length,
});

/** The rows to store with new turns. */
export const firstStates = (turns: NewTurnRow[]): RowOf<"TurnState">[] =>
  turns.map((turn) => ({
    trajectoryId: turn.trajectoryId,
    turnIndex: turn.index,
    status: firstStatus(turn),
  }));

export async function addTurnStates(tx: Db, turns: NewTurnRow[]): Promise<void> {
  await tx.$executeRaw(insertRows("TurnState", firstStates(turns)));
}

export interface NewVersion extends RewriteRef {
  origin: RewriteOrigin;
  findings: GradedFinding[];
}

/** Makes rewrites that have just been stored current. New text inherits no verdict. */
export async function setNewVersions(tx: Db, versions: NewVersion[]): Promise<void> {
  const rows = versions.map(({ trajectoryId, turnIndex, version, origin, findings }) => ({
    ...{ trajectoryId, turnIndex, version, origin },
    ...flagsOf(findings),
    ...{ status: "pending" as const, approvedAs: null, soleReader: null },
  }));
  await update(tx, rows);
}

/** Makes an earlier version, or none, current again, with the findings and verdicts that it had. */
export async function setCurrentVersion(
  tx: Db,
  { trajectoryId, turnIndex }: TurnRef,
  rewrite: { version: number; origin: RewriteOrigin } | null,
): Promise<void> {
  const turn = { trajectoryId, turnIndex };
  await update(tx, [{ ...turn, version: rewrite?.version ?? null, origin: rewrite?.origin ?? null }]);
  await refreshFlags(tx, [trajectoryId], [turnIndex]);
  await refreshReviewStatus(tx, [turn]);
  await dropSearchEntry(tx, trajectoryId);
}

/** For a turn whose command has been replaced, so that no rewrite describes it. */
export async function resetTurn(tx: Db, trajectoryId: string, turn: NewTurn): Promise<void> {
  const unwritten = { version: null, origin: null, approvedAs: null, soleReader: null, ...flagsOf([]) };
  await update(tx, [{ trajectoryId, turnIndex: turn.index, status: firstStatus(turn), ...unwritten }]);
}

/** Call it after findings change, with the numbers of their turns if those are known. */
export async function refreshFlags(tx: Db, trajectoryIds: string[], turnIndexes?: number[]): Promise<void> {
  const isListed = turnIndexes ? sql`s."turnIndex" = ANY(${turnIndexes}::int[])` : sql`true`;
  const turns = await tx.$queryRaw<(TurnRef & { priority: number; findings: GradedFinding[] })[]>`
    SELECT s."trajectoryId", s."turnIndex", s.priority, (
      SELECT coalesce(json_agg(json_build_object('check', f."check", 'severity', f.severity)), '[]') FROM "Finding" f
      WHERE ${isSameVersion("f", "s")} AND f."dismissedBy" IS NULL
    ) AS findings FROM "TurnState" s WHERE s."trajectoryId" = ANY(${trajectoryIds}::text[]) AND ${isListed}`;
  const changed = turns.filter(({ priority, findings }) => priority !== priorityOf(findings));
  await update(
    tx,
    changed.map(({ findings, ...turn }) => ({ ...turn, ...flagsOf(findings) })),
  );
}

/** Call it after verdicts change. */
export async function refreshReviewStatus(tx: Db, turns: TurnRef[]): Promise<void> {
  const rows = await tx.$queryRaw<
    (TurnRef & { version: number | null; isIdle: boolean; verdicts: GivenVerdict[] })[]
  >`
    SELECT s."trajectoryId", s."turnIndex", s.version, s.status = 'idle' AS "isIdle", (
      SELECT coalesce(json_agg(v ORDER BY v.id), '[]') FROM "Verdict" v WHERE ${isSameTurn("v", "s")} AND ${isNotRetracted("v")}
    ) AS verdicts FROM (${turnList(turns)}) listed JOIN "TurnState" s USING ("trajectoryId", "turnIndex")`;
  await update(
    tx,
    rows.map(({ verdicts, version, isIdle, ...turn }) => ({
      ...turn,
      ...(isIdle ? idleStatusOf(verdicts) : reviewStatusOf(verdicts, version)),
    })),
  );
}

const flagsOf = (findings: GradedFinding[]): Pick<RowOf<"TurnState">, "severity" | "priority"> => ({
  severity: worstSeverity(findings),
  priority: priorityOf(findings),
});

/** Sets the columns that the rows have, which must be the same for all. */
async function update(tx: Db, rows: (TurnRef & Partial<RowOf<"TurnState">>)[]): Promise<void> {
  const [first] = rows;
  if (!first) return;
  const columns = Object.keys(first).filter((name) => name !== "trajectoryId" && name !== "turnIndex");
  await tx.$executeRaw`
    UPDATE "TurnState" s SET ${joinSql(columns.map((name) => sql`${column(name)} = given.${column(name)}`))}
    FROM jsonb_populate_recordset(NULL::"TurnState", ${{ rows }}::jsonb->'rows') given
    WHERE ${isSameTurn("s", "given")} AND s."trajectoryId" = ANY(${[...new Set(rows.map((row) => row.trajectoryId))]}::text[])`;
}
