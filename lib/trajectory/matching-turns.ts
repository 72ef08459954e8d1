import { stripVTControlCharacters } from "node:util";
import { db, joinSql, sql } from "../platform/db/client";
import { searchHits } from "./search";
import type { Selection } from "./selection";

export interface Match {
  /** In order. 0 is the task. */
  turns: number[];
  /** The words around the first hit, or the evidence of a risk. */
  excerpt: string | null;
}

const [BEFORE, LENGTH] = [50, 200];

/** Where in each trajectory a selection's search, tag, category or risk is. Empty if it has none of those. */
export async function matchingTurns(
  { search, tag, category, risk }: Selection,
  ids: string[],
): Promise<Record<string, Match>> {
  const turnRisk = risk === "secret" ? undefined : risk;
  const marks = [
    tag && sql`${tag} = ANY(tags)`,
    category && sql`${category} = ANY(categories)`,
    turnRisk && sql`${turnRisk} = ANY(risks)`,
  ].filter((mark) => mark !== undefined);
  if (!search && marks.length === 0) return {};
  const hits = search
    ? sql`SELECT id, turn, CASE WHEN at > ${BEFORE} + 1 THEN '…' ELSE '' END || substr(text, greatest(1, at - ${BEFORE}), ${LENGTH}) AS excerpt
        FROM (${searchHits(search)}) hit`
    : sql`SELECT "trajectoryId" AS id, "turnIndex" AS turn, evidence[array_position(risks, ${turnRisk ?? ""})] AS excerpt
        FROM "TurnBehavior" WHERE ${joinSql(marks, " OR ")}`;
  const rows = await db().$queryRaw<(Match & { id: string })[]>`
    SELECT id, array_agg(DISTINCT turn) AS turns, (array_agg(excerpt ORDER BY turn))[1] AS excerpt
    FROM (${hits}) hits WHERE id = ANY(${ids}::text[]) GROUP BY id`;
  return Object.fromEntries(
    rows.map(({ id, turns, excerpt }) => [
      id,
      { turns, excerpt: excerpt && stripVTControlCharacters(excerpt) },
    ]),
  );
}
