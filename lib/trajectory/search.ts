import { sql, type Db, type Sql } from "../platform/db/client";
import { candidateQuery, indexedWords } from "./search-words";
import type { Transcript } from "./turn";

interface Entry {
  trajectoryId: string;
  /** 0 for the task and the last result, which belong to no turn's row. */
  turnIndex: number;
  /** 0 for the turn's own text, and otherwise a rewrite's. */
  version: number;
  texts: string[];
}

export async function addSearchEntries(tx: Db, entries: Entry[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "SearchEntry" ("trajectoryId", "turnIndex", version, words)
    SELECT id, turn, version, array_to_tsvector(string_to_array(words, ' ')) FROM unnest(
      ${entries.map(({ trajectoryId }) => trajectoryId)}::text[], ${entries.map(({ turnIndex }) => turnIndex)}::int[],
      ${entries.map(({ version }) => version)}::int[], ${entries.map(({ texts }) => indexedWords(texts))}::text[]
    ) AS entry (id, turn, version, words)
    ON CONFLICT ("trajectoryId", "turnIndex", version) DO UPDATE SET words = excluded.words`;
}

export function transcriptEntries(trajectoryId: string, { task, turns, closing }: Transcript): Entry[] {
  const texts = (items: { text: string }[]): string[] => items.map(({ text }) => text);
  return [
    { trajectoryId, turnIndex: 0, version: 0, texts: [task, ...texts(closing)] },
    ...turns.map(({ index, observation, thought, commands }) => ({
      trajectoryId,
      turnIndex: index,
      version: 0,
      texts: [...texts(observation), thought, ...texts(commands)],
    })),
  ];
}

const listed = (column: Sql): Sql =>
  sql`(SELECT string_agg(item->>'text', E'\n') FROM jsonb_array_elements(${column}) item)`;

// The texts of `"SearchEntry" e`, each with the turn that shows it. An observation shows as the result of the turn before.
const TEXTS = sql`
  SELECT shown.* FROM "TrajectoryText" x JOIN "Trajectory" o ON o.id = x."trajectoryId",
    LATERAL (VALUES (0, x.task), (o."turnCount", ${listed(sql`x.closing`)})) shown (turn, text)
  WHERE e."turnIndex" = 0 AND x."trajectoryId" = e."trajectoryId"
  UNION ALL
  SELECT shown.* FROM "Turn" u,
    LATERAL (VALUES (u.index - 1, ${listed(sql`u.observation`)}), (u.index, u.thought), (u.index, ${listed(sql`u.commands`)})) shown (turn, text)
  WHERE e.version = 0 AND u."trajectoryId" = e."trajectoryId" AND u.index = e."turnIndex"
  UNION ALL
  SELECT r."turnIndex", concat_ws(' ', r.obs, r.thought, r.act)
  FROM "Rewrite" r JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version)
  WHERE r."trajectoryId" = e."trajectoryId" AND r."turnIndex" = e."turnIndex" AND r.version = e.version`;

// A test runner colours half of a name, and the page shows it whole.
const COLOR_CODE = "\x1b\\[[0-9;]*[A-Za-z]";

/** Rows of `id`, `turn`, `text` and `at`. The index narrows the entries, and their text decides. */
export function searchHits(text: string): Sql {
  const query = candidateQuery(text);
  return sql`
    SELECT e."trajectoryId" AS id, found.turn, found.text, strpos(lower(found.text), lower(${text})) AS at
    FROM "SearchEntry" e,
      LATERAL (SELECT turn, regexp_replace(text, ${COLOR_CODE}, '', 'g') AS text FROM (${TEXTS}) raw) found
    WHERE ${query ? sql`e.words @@ ${query}::tsquery` : sql`true`} AND strpos(lower(found.text), lower(${text})) > 0`;
}
