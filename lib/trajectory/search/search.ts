import { noSql, sql, type Sql } from "../../platform/db/client";
import { isOneWord, TOO_MANY_WORDS, wordsQuery } from "./search-words";

const listed = (column: Sql): Sql =>
  sql`(SELECT string_agg(item->>'text', E'\n') FROM jsonb_array_elements(${column}) item)`;

/** A part of a turn that can be searched by itself. */
export type Part = "command" | "thought" | "output" | "rewrite";

// The texts of `"SearchEntry" e`, each with the turn that shows it. An observation shows as the result of the turn before.
const TEXTS = sql`
  SELECT shown.* FROM "TrajectoryText" x JOIN "Trajectory" o ON o.id = x."trajectoryId",
    LATERAL (VALUES (0, 'task', x.task), (o."turnCount", 'output', ${listed(sql`x.closing`)})) shown (turn, part, text)
  WHERE e."turnIndex" = 0 AND x."trajectoryId" = e."trajectoryId"
  UNION ALL
  SELECT shown.* FROM "Turn" u,
    LATERAL (VALUES (u.index - 1, CASE u.index WHEN 1 THEN 'task' ELSE 'output' END, ${listed(sql`u.observation`)}),
      (u.index, 'thought', u.thought), (u.index, 'command', ${listed(sql`u.commands`)})) shown (turn, part, text)
  WHERE NOT e."isRewrite" AND u."trajectoryId" = e."trajectoryId" AND u.index = e."turnIndex"
  UNION ALL
  SELECT r."turnIndex", 'rewrite', concat_ws(' ', r.obs, r.thought, r.act)
  FROM "Rewrite" r JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version)
  WHERE e."isRewrite" AND r."trajectoryId" = e."trajectoryId" AND r."turnIndex" = e."turnIndex"`;

// A test runner colours half of a name, and the page shows it whole.
const COLOR_CODE = "\x1b\\[[0-9;]*[A-Za-z]";

/** Rows of `id`, `turn`, `text` and `at`. The index narrows the entries, and their text decides. */
export function searchHits(text: string, part?: Part): Sql {
  return hitsAmong(wordsQuery(text)?.concat(` | ${TOO_MANY_WORDS}`), text, part);
}

/** The ids of `searchHits`. For one word the index decides, which spares reading every turn that has it. */
export function searchedTrajectories(text: string, part?: Part): Sql {
  if (part || !isOneWord(text)) return sql`SELECT id FROM (${searchHits(text, part)}) hit`;
  return sql`
    SELECT "trajectoryId" FROM "SearchEntry" e WHERE ${hasWords(wordsQuery(text))}
    UNION ALL SELECT id FROM (${hitsAmong(TOO_MANY_WORDS, text)}) hit`;
}

/** The ids of trajectories whose id, name or source holds the text. */
export function trajectoriesNamed(text: string): Sql {
  return sql`SELECT id FROM "Trajectory" WHERE strpos(lower(id || ' ' || name || ' ' || title || ' ' || source), lower(${text})) > 0`;
}

// The subquery hides how common a word is. Knowing it, the planner would read every entry, which takes ten times as long.
function hasWords(query: string | undefined): Sql {
  return query ? sql`e.words @@ (SELECT ${query}::tsquery)` : sql`true`;
}

function hitsAmong(query: string | undefined, text: string, part?: Part): Sql {
  const inPart = part ? sql`WHERE part = ${part}` : noSql;
  return sql`
    SELECT e."trajectoryId" AS id, found.turn, found.text, strpos(lower(found.text), lower(${text})) AS at
    FROM (SELECT "trajectoryId", "turnIndex", "isRewrite" FROM "SearchEntry" e WHERE ${hasWords(query)}
      UNION ALL SELECT id, generate_series(0, "turnCount"), false FROM "Trajectory" t
      WHERE NOT EXISTS (SELECT FROM "SearchEntry" WHERE "trajectoryId" = t.id AND "turnIndex" = 0)) e,
      LATERAL (SELECT turn, regexp_replace(text, ${COLOR_CODE}, '', 'g') AS text FROM (${TEXTS}) raw ${inPart}) found
    WHERE strpos(lower(found.text), lower(${text})) > 0`;
}
