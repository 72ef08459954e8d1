import { noSql, sql, type Sql } from "../platform/db/client";
import type { RewriteText } from "./rewrite-text";
import { indexedWords } from "./search-words";
import type { RewriteRef } from "./status";
import type { Transcript } from "./turn";

export interface SearchEntry {
  trajectoryId: string;
  /** 0 for the task and the last result, which belong to no turn's row. */
  turnIndex: number;
  /** 0 for the turn's own text, and otherwise a rewrite's. */
  version: number;
  words: string;
}

/** `where` may name `"trajectoryId"`. */
export function insertSearchEntries(entries: SearchEntry[], where: Sql = noSql): Sql {
  return sql`
    INSERT INTO "SearchEntry" ("trajectoryId", "turnIndex", version, words)
    SELECT "trajectoryId", "turnIndex", version, array_to_tsvector(string_to_array(words, ' '))
    FROM json_to_recordset(${JSON.stringify(entries)}::json) AS entry ("trajectoryId" text, "turnIndex" int, version int, words text)
    ${where} ON CONFLICT ("trajectoryId", "turnIndex", version) DO UPDATE SET words = excluded.words`;
}

export function transcriptEntries(trajectoryId: string, { task, turns, closing }: Transcript): SearchEntry[] {
  const texts = (items: { text: string }[]): string[] => items.map(({ text }) => text);
  return [
    { trajectoryId, turnIndex: 0, version: 0, words: indexedWords([task, ...texts(closing)]) },
    ...turns.map(({ index, observation, thought, commands }) => ({
      trajectoryId,
      turnIndex: index,
      version: 0,
      words: indexedWords([...texts(observation), thought, ...texts(commands)]),
    })),
  ];
}

export function rewriteEntry(rewrite: RewriteRef, { obs, thought, act }: RewriteText): SearchEntry {
  return { ...rewrite, words: indexedWords([obs, thought, act]) };
}
