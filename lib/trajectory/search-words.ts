import { stripVTControlCharacters } from "node:util";

const LONGEST_WORD = 40;

// A tsvector holds at most a megabyte. An entry with more has this in their place, and is always read.
const MOST_CHARACTERS = 500_000;
const TOO_MANY_WORDS = "_";

const plainWords = (text: string): string[] => text.match(/[A-Za-z0-9]+/g) ?? [];
const normal = (word: string): string => word.slice(0, LONGEST_WORD).toLowerCase();

/**
 * The words to index, separated by spaces. Postgres's own parser keeps a path or a dotted name as one word, so that
 * no part of it could be found; here they come apart, and so does camelCase.
 */
export function indexedWords(texts: string[]): string {
  const text = stripVTControlCharacters(texts.join("\n"));
  // In a tool call's JSON, "\n" runs into the next word.
  const afterEscapes = text.match(/(?<=\\[nt])[A-Za-z0-9]+/g) ?? [];
  const words = new Set<string>();
  for (const word of new Set([...plainWords(text), ...afterEscapes])) {
    words.add(normal(word));
    if (/.[A-Z]/.test(word))
      for (const tail of camelTails(word.slice(0, 2 * LONGEST_WORD))) words.add(normal(tail));
  }
  const joined = [...words].join(" ");
  return joined.length + 4 * words.size > MOST_CHARACTERS ? TOO_MANY_WORDS : joined;
}

/** "getHTTPResponse" gives "HTTPResponse" and "Response". */
function camelTails(word: string): string[] {
  return [...word.matchAll(/(?<=[a-z\d])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z])/g)]
    .slice(0, 8)
    .map(({ index }) => word.slice(index));
}

/** A tsquery for the entries that could hold the text, whose last word may be unfinished. Null if any could. */
export function candidateQuery(text: string): string | null {
  const words = plainWords(text).map(normal);
  return words.length > 0
    ? `(${words.map((word) => `'${word}'`).join(" & ")}:*) | '${TOO_MANY_WORDS}'`
    : null;
}
