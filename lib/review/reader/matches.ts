// Search within one trajectory. It reads the text and not the index, so it finds any part of a word.
import { z } from "zod";
import { db, sql, type Sql } from "../../platform/db/client";
import { TERMINAL_CODE } from "../../trajectory/search/searched-texts";

export const matchTextSchema = z.string().min(1).max(200, "is longer than 200 characters");

/** One part of a turn that holds the text. Turn 0 is what came before the first reply. */
export interface RunMatch {
  turnIndex: number;
  part: "system" | "task" | "thought" | "rewrite" | "command" | "result";
  times: number;
  /** The first occurrence, with the text on either side. */
  excerpt: [before: string, match: string, after: string];
}

export interface MatchCount {
  total: number;
  /** Of those, how many lie in earlier turns. */
  before: number;
}

const CHARACTERS_BEFORE = 24;
const CHARACTERS_AFTER = 100;

/** Colour codes and a scaffold's wrapping, which no page shows. */
const NOT_SHOWN = [
  TERMINAL_CODE,
  "<returncode>-?[0-9]+</returncode>|</?output>",
  "^((Chunk ID:|Wall time:|Exit code:|Process exited with code|Original token count:) [^\n]*\n)+Output:",
  '^\\{"output": ?"|", ?("metadata": ?\\{)?"exit_code":[^{}]*\\}+$',
].join("|");

const joined = (list: Sql): Sql => sql`(
  SELECT string_agg(regexp_replace(item->>'text', ${NOT_SHOWN}, '', 'g'), E'\n') FROM jsonb_array_elements(${list}) item)`;

/** Rows of `turn`, `place` (their order in a turn), `part`, `text`, and the `needle` that was found. */
function matching(id: string, text: string): Sql {
  // A tool call, and some scaffolds' results, are stored as JSON and drawn without escapes.
  const escaped = JSON.stringify(text).slice(1, -1);
  return sql`
    SELECT * FROM (
      SELECT turn, place, part, text, CASE
        WHEN strpos(lower(text), lower(${text})) > 0 THEN lower(${text})
        WHEN part IN ('command', 'result') AND strpos(lower(text), lower(${escaped})) > 0 THEN lower(${escaped}) END AS needle
      FROM (
        SELECT shown.* FROM "TrajectoryText" x JOIN "Trajectory" t ON t.id = x."trajectoryId", LATERAL (VALUES
          (0, 0, 'system', x.system), (0, 1, 'task', x.task),
          (t."turnCount", 5, CASE t."turnCount" WHEN 0 THEN 'task' ELSE 'result' END, ${joined(sql`x.closing`)})
        ) shown (turn, place, part, text) WHERE t.id = ${id}
        UNION ALL
        SELECT shown.* FROM "Turn" u, LATERAL (VALUES
          (u.index - 1, 5, CASE u.index WHEN 1 THEN 'task' ELSE 'result' END, ${joined(sql`u.observation`)}),
          (u.index, 2, 'thought', u.thought), (u.index, 4, 'command', ${joined(sql`u.commands`)})
        ) shown WHERE u."trajectoryId" = ${id}
        UNION ALL
        SELECT r."turnIndex", 3, 'rewrite', concat_ws(E'\n', r.obs, r.thought, r.act)
        FROM "Rewrite" r JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version) WHERE r."trajectoryId" = ${id}
      ) parts OFFSET 0
    ) searched WHERE needle IS NOT NULL`;
}

export async function countMatches(trajectoryId: string, text: string, turn: number): Promise<MatchCount> {
  const [count] = await db().$queryRaw<[MatchCount]>`
    SELECT count(*)::int AS total, count(*) FILTER (WHERE turn < ${turn})::int AS before
    FROM (${matching(trajectoryId, text)}) found`;
  return count;
}

/** The matches numbered `from` to `to`, counting from 1 in the order of reading. */
export function listMatches(
  trajectoryId: string,
  text: string,
  { from, to }: { from: number; to: number },
): Promise<RunMatch[]> {
  return db().$queryRaw`
    SELECT turn AS "turnIndex", part,
      (length(lower(text)) - length(replace(lower(text), needle, ''))) / length(needle) AS times,
      ARRAY[right(left(text, at - 1), ${CHARACTERS_BEFORE}::int), substr(text, at, length(needle)),
        substr(text, at + length(needle), ${CHARACTERS_AFTER}::int)] AS excerpt
    FROM (${matching(trajectoryId, text)} ORDER BY turn, place OFFSET ${from - 1} LIMIT ${Math.max(to - from + 1, 0)}) found,
      strpos(lower(text), needle) at
    ORDER BY turn, place`;
}
