import { joinSql, sql, table, type Sql } from "../platform/db/client";
import type { TurnRef } from "../trajectory/model/status";
import {
  asksForFlagged,
  isSearch,
  termsAboutTurns,
  termsOf,
  type Selection,
} from "../trajectory/selection/selection";
import { hitsOf, isInUse } from "../trajectory/selection/selection-sql";
import { isFlagged } from "./conditions";

/** Every turn's state beside its trajectory, under these aliases. */
export const turnsAs = (trajectory: string, state: string): Sql =>
  sql`"Trajectory" ${table(trajectory)} JOIN "TurnState" ${table(state)} ON ${table(state)}."trajectoryId" = ${table(trajectory)}.id`;

/** Rows of `"trajectoryId"` and `"turnIndex"`. */
export function turnList(turns: TurnRef[]): Sql {
  return sql`SELECT * FROM unnest(${turns.map(({ trajectoryId }) => trajectoryId)}::text[], ${turns.map(({ turnIndex }) => turnIndex)}::int[])
    AS listed ("trajectoryId", "turnIndex")`;
}

/**
 * Like `isInUse`, but a term that is about turns keeps only the turns that it matches. `countsAsFlagged` replaces
 * what `review:flagged` asks for.
 */
export function isSelectedTurn(
  trajectory: string,
  state: string,
  selection: Selection,
  countsAsFlagged?: Sql,
): Sql {
  const s = table(state);
  // A turn that holds the text is in a trajectory that does, so the search need not be made twice.
  const others = termsOf(selection).filter(
    (term) => term.isNegated || !(isSearch(term) || (countsAsFlagged && asksForFlagged(term))),
  );
  const conditions = termsAboutTurns(selection).map((term) => {
    const hits = hitsOf(term, (searched) => isInUse(searched, selection, others));
    if (!hits) return countsAsFlagged ?? isFlagged(state);
    // A match in a trajectory's name or task takes in all its turns.
    return sql`(${s}."trajectoryId", ${s}."turnIndex") IN (
      SELECT DISTINCT hit.id, found."turnIndex" FROM (SELECT DISTINCT id, turn FROM (${hits}) hits) hit
      JOIN "TurnState" found ON found."trajectoryId" = hit.id AND hit.turn IN (0, found."turnIndex"))`;
  });
  return joinSql([isInUse(trajectory, selection, others), ...conditions], " AND ");
}
