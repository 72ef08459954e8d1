import type { Passage } from "../../checks/record/passage";
import { countLines } from "../../platform/text/clip";
import type { Range } from "./sentences";
import { TERM_WEIGHTS, type Term } from "./terms";

export interface Line extends Range {
  passage: Passage;
}

export interface MatchingLine extends Line {
  /** The words that it shares with the sentence, one for each term. */
  hits: Term[];
  score: number;
}

// A term that is on more lines than this says little about any of them.
const MAX_HITS = 200;
const MAX_TERMS = 40;
// Each term costs a pass over the text. Past this, specifics are shown where the checks found them.
const MAX_CHARACTERS = 1_000_000;
// A longer line shares words with any sentence by chance, so its score is scaled down.
const USUAL_LINE_LENGTH = 300;
// Two words side by side in both, such as "shard succeeded", are more than two shared words.
const PHRASE_BONUS = 0.5;

export function lineAt(passage: Passage, offset: number): Line {
  const { text } = passage;
  const end = text.indexOf("\n", offset);
  return {
    passage,
    start: offset && text.lastIndexOf("\n", offset - 1) + 1,
    end: end < 0 ? text.length : end,
  };
}

/** From 1. */
export const lineNumberOf = ({ passage, start }: Line): number =>
  countLines(passage.text.slice(0, start)) + 1;

/** The lines of a text that share words with a sentence. Words that are rare in the text count most. */
export function matchingLines(passage: Passage, terms: Term[]): MatchingLine[] {
  if (passage.text.length > MAX_CHARACTERS) return [];
  const telling = new Map(terms.filter(({ kind }) => kind !== "generic").map((term) => [term.key, term]));
  const lines = new Map<number, MatchingLine>();
  for (const term of [...telling.values()].slice(0, MAX_TERMS)) {
    const found = firstHitOnEachLine(passage, term);
    for (const { line, hit } of found) {
      const match = lines.get(line.start) ?? { ...line, hits: [], score: 0 };
      match.hits.push({ ...term, ...hit });
      match.score += TERM_WEIGHTS[term.kind] / found.length ** 0.2;
      lines.set(line.start, match);
    }
  }
  const phrases = new Set(phrasesOf(terms));
  return [...lines.values()].map((line) => {
    const bonus = phrasesOf(line.hits).some((phrase) => phrases.has(phrase)) ? PHRASE_BONUS : 0;
    const scale = Math.min(1, Math.sqrt(USUAL_LINE_LENGTH / (line.end - line.start)));
    return { ...line, score: (line.score + bonus) * scale };
  });
}

function phrasesOf(terms: Term[]): string[] {
  const startingAt = new Map(terms.map(({ start, key }) => [start, key]));
  return terms.flatMap(({ key, end }) =>
    startingAt.has(end + 1) ? `${key} ${startingAt.get(end + 1)}` : [],
  );
}

function firstHitOnEachLine(passage: Passage, { key, kind }: Term): { line: Line; hit: Range }[] {
  // A name must be whole. A word's key is its stem, which may have an ending, and be part of a name.
  const pattern = new RegExp(
    kind === "name" ? `\\b${key.replaceAll(".", "\\.")}\\b` : `(?<![a-z\\d])${key}[a-z]{0,4}(?![a-z\\d])`,
    "g",
  );
  const found = [];
  for (let match; found.length < MAX_HITS && (match = pattern.exec(passage.folded));) {
    const line = lineAt(passage, match.index);
    found.push({ line, hit: { start: match.index, end: pattern.lastIndex } });
    pattern.lastIndex = line.end;
  }
  return found;
}
