// The texts that a search looks in. The index is built from the same SQL, so the two cannot differ.
import { joinSql, sql, type Sql } from "../../platform/db/client";

export const PARTS = ["task", "command", "thought", "output", "rewrite"] as const;
export type Part = (typeof PARTS)[number];

// A test runner colours half of a name, and the page shows it whole. The short codes move a progress bar's cursor.
export const TERMINAL_CODE = String.raw`\u001b(?:(?:\[[0-9;?]*|\()[A-Za-z]|[78DEHMc])`;
// The database client's escape for NUL and the like, whose digits would run into the next word.
const ESCAPE = String.raw`\uFDD0[0-9a-f]{4}`;

/** A search as it would be in these texts. */
export const asSearched = (text: string): string => text.replace(/[\0\uFDD0\p{Surrogate}]/gu, "\uFFFD");

const listed = (column: Sql): Sql =>
  sql`(SELECT string_agg(item->>'text', E'\n') FROM jsonb_array_elements(${column}) item)`;

/**
 * Rows of `turn`, `part` and `text` for what is stored under one turn's number, where 0 has the task and the last
 * result. `turn` is the one that shows the text: an observation shows as the result of the turn before.
 */
export function textsAt(t: Sql, index: Sql, only?: Part): Sql {
  const among = (...rows: [Part[], Sql][]): Sql[] =>
    rows.flatMap(([parts, row]) => (!only || parts.includes(only) ? row : []));
  const from = (source: Sql, rows: Sql[], where: Sql): Sql[] =>
    rows.length > 0
      ? [sql`SELECT shown.* FROM ${source}, LATERAL (VALUES ${joinSql(rows)}) shown WHERE ${where}`]
      : [];
  const sources = [
    ...from(
      sql`"TrajectoryText" x`,
      among(
        [["task"], sql`(0, 'task', x.task)`],
        [["output"], sql`(${t}."turnCount", 'output', ${listed(sql`x.closing`)})`],
      ),
      sql`${index} = 0 AND x."trajectoryId" = ${t}.id`,
    ),
    ...from(
      sql`"Turn" u`,
      among(
        [["thought"], sql`(u.index, 'thought', u.thought)`],
        [["command"], sql`(u.index, 'command', ${listed(sql`u.commands`)})`],
        [
          ["task", "output"],
          sql`(u.index - 1, CASE u.index WHEN 1 THEN 'task' ELSE 'output' END, ${listed(sql`u.observation`)})`,
        ],
      ),
      sql`u."trajectoryId" = ${t}.id AND u.index = ${index}`,
    ),
    ...from(
      sql`"Rewrite" r JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version)`,
      among([["rewrite"], sql`(r."turnIndex", 'rewrite', concat_ws(' ', r.obs, r.thought, r.act))`]),
      sql`r."trajectoryId" = ${t}.id AND r."turnIndex" = ${index}`,
    ),
  ];
  // Each OFFSET keeps a text from being made again wherever it is named.
  return sql`
    SELECT turn, part, CASE WHEN strpos(text, chr(27)) + strpos(text, U&'\\FDD0') = 0 THEN text
      ELSE regexp_replace(regexp_replace(text, ${TERMINAL_CODE}, '', 'g'), ${ESCAPE}, U&'\\FFFD', 'g') END AS text
    FROM (${joinSql(sources, " UNION ALL ")} OFFSET 0) stored (turn, part, text)
    WHERE text <> '' AND ${only ? sql`part = ${only}` : sql`true`} OFFSET 0`;
}
