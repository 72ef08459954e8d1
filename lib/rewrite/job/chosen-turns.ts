import { isFlaggedBy } from "../../checks/finding-groups";
import { sql, table, type Sql } from "../../platform/db/client";
import { isInUse } from "../../trajectory/selection/selection-sql";
import { SPOT_CHECKED, isFlagged, isSameVersion } from "../../turns/conditions";
import { isSelectedTurn, turnsAs } from "../../turns/select-turns";
import type { RewriteRequest } from "./rewrite-request";

type Choice = Pick<RewriteRequest, "turns" | "recipeId">;

/** Of a `TurnState`: whether the request takes it. */
export function isChosen(state: string, { turns, recipeId }: Choice): Sql {
  const s = table(state);
  const isPending = sql`${s}.status = 'pending'`;
  // No new wording fixes a bad action, and a person's edit is replaced only by naming its turn.
  const isReplaceable = sql`NOT ${s}."badAction" AND ${s}.origin <> 'person'`;
  const isUnapproved = sql`(${s}.status IN ('pending', 'rejected') AND ${isReplaceable})`;

  if (typeof turns === "number") return sql`(${s}."turnIndex" = ${turns} AND ${s}.status <> 'idle')`;
  if (typeof turns === "object" && "spotCheck" in turns)
    return sql`(${isUnapproved} AND EXISTS (SELECT FROM ${SPOT_CHECKED} batch
      WHERE batch."spotCheckId" = ${turns.spotCheck} AND ${isSameVersion("batch", state)}))`;
  if (typeof turns === "object")
    return sql`(${isPending} AND ${isFlaggedBy(state, turns)} AND ${isReplaceable})`;
  const isDraft = recipeId === null ? sql`false` : sql`${isPending} AND ${s}.origin = 'offline'`;
  return {
    open: sql`(${s}.status = 'unwritten' OR ${isDraft})`,
    rejected: sql`(${s}.status = 'rejected' AND ${isReplaceable})`,
    flagged: sql`(${isPending} AND ${isFlagged(state)} AND ${isReplaceable})`,
    unapproved: isUnapproved,
  }[turns];
}

/** Rows of `"trajectoryId"`, `"turnIndex"` and `version`, in review order. */
export function chosenTurns(request: Choice & Pick<RewriteRequest, "selection" | "limit">): Sql {
  const { selection, turns } = request;
  // A group of findings is the turns that its page counts.
  const isGroup = typeof turns === "object" && "check" in turns;
  return sql`
    SELECT s."trajectoryId", s."turnIndex", s.version FROM ${turnsAs("t", "s")}
    WHERE ${isGroup ? isSelectedTurn("t", "s", selection) : isInUse("t", selection)} AND ${isChosen("s", request)}
    ORDER BY t.position, s."turnIndex" LIMIT ${request.limit ?? null}::int`;
}
