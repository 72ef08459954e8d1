import { compareFacts, type Facts } from "../../checks/compare-facts";
import type { Grounded } from "../../checks/grounding";
import type { Passage, Place } from "../../checks/record/passage";
import { countLines } from "../../platform/text/clip";
import type { RewritePart } from "../../trajectory/model/rewrite-text";
import {
  citeLines,
  type Basis,
  type CitedLine,
  type JudgedClaim,
  type Misplaced,
  type Rewrite,
  type Sources,
} from "./cite-lines";
import { excerptObservation, piecesOf, type ExcerptLine, type Pieces } from "./excerpt";
import { lineNumberOf } from "./matching-lines";
import { pairSentences, type RewriteSentence, type Sentence } from "./pair-sentences";
import { diffThought, type DiffSpan } from "./word-diff";

export interface Citation {
  basis: Basis;
  place: Place;
  line: number;
  /** The line's text, if it is to be shown under its sentence. One in the observation is shown there. */
  pieces?: Pieces;
}

export interface CitedSentence extends RewriteSentence {
  citations: Citation[];
  misplaced: Misplaced[];
}

/** A rewrite set against the original thought, and against what the agent had seen. */
export interface Comparison {
  rows: { original: Sentence[]; rewrite: CitedSentence[] }[];
  diff: DiffSpan[];
  facts: Facts;
  /** For each message of the observation. */
  excerpts: ExcerptLine[][];
  /** The last command printed nothing, so there is no line to cite for what it did. */
  hasNoOutput: boolean;
}

const MAX_QUOTED_PER_SENTENCE = { obs: 2, thought: 1, act: 1 };
const QUOTED_LINE_LENGTH = 100;
const TITLE_LENGTH = 80;
// Rows of code that fit in a window of 1440 by 900, apart from titles and bars.
const SCREEN_ROWS = 26;
const MAX_COMMAND_ROWS = 8;
const MIN_OBSERVATION_ROWS = 6;

/** It knows of the checks and the judge only what it is given, so a blind queue gives it less. */
export function compareRewrite(
  thought: string,
  rewrite: Rewrite,
  sources: Sources,
  claims: JudgedClaim[] = [],
): { comparison: Comparison; specifics: Grounded[] } {
  const paired = pairSentences(thought, rewrite);
  const sentences = paired.flatMap((row) => row.rewrite);
  const { support, specifics } = citeLines(rewrite, sentences, sources, claims);
  const cited = support.flatMap(({ lines }) => lines);

  const quoted: CitedLine[] = [];
  const citationsOf = (lines: CitedLine[], part: RewritePart): Citation[] => {
    const fresh = lines
      .filter((line) => !isOnScreen(line, sources))
      .filter(
        (line) => !quoted.some(({ passage, start }) => passage === line.passage && start === line.start),
      )
      .slice(0, MAX_QUOTED_PER_SENTENCE[part]);
    quoted.push(...fresh);
    return lines
      .map((line) => citationOf(line, fresh.includes(line)))
      .sort((a, b) => b.place.turnIndex - a.place.turnIndex || a.line - b.line);
  };
  const rows = paired.map((row) => ({
    original: row.original,
    rewrite: row.rewrite.map((one) => {
      const { lines = [], misplaced = [] } = support[sentences.indexOf(one)] ?? {};
      return { ...one, citations: citationsOf(lines, one.part), misplaced };
    }),
  }));
  const comparison = {
    rows,
    diff: diffThought(thought, rewrite),
    facts: compareFacts(thought, rewrite),
    excerpts: excerptObservation(sources.observation, cited, roomLeft(rows, sources.command)),
    hasNoOutput: sources.observation.length > 0 && sources.observation.every(({ text }) => !/\S/.test(text)),
  };
  return { comparison, specifics };
}

/** The observation's title sums up the command that produced it, mostly by its start. */
function isOnScreen({ passage, marks }: CitedLine, { observation, command }: Sources): boolean {
  const { part, turnIndex } = passage.address;
  const isInTitle = part === "command" && turnIndex === command.address.turnIndex - 1;
  return observation.includes(passage) || (isInTitle && marks.every(({ end }) => end <= TITLE_LENGTH));
}

/** About how many rows the texts and the command leave for the observation, so that a turn needs no scrolling. */
function roomLeft(rows: Comparison["rows"], command: Passage): number {
  const height = (sentences: Sentence[], length: number): number =>
    sentences.reduce((sum, { start, end }) => sum + Math.ceil((end - start) / length) + 0.3, 0.5);
  const texts = rows.reduce((sum, { original, rewrite }) => {
    const quoted = rewrite.flatMap(({ citations }) => citations).filter(({ pieces }) => pieces).length;
    const left = Math.min(height(original, 45), 2.3 * original.filter(({ pair }) => pair).length + 3);
    return sum + Math.max(left, height(rewrite, 75) + 1.4 * quoted);
  }, 0);
  const commandRows = Math.min(MAX_COMMAND_ROWS, countLines(command.text) + command.text.length / 140);
  return Math.max(MIN_OBSERVATION_ROWS, Math.floor(SCREEN_ROWS - texts - commandRows));
}

function citationOf(line: CitedLine, isQuoted: boolean): Citation {
  const { passage, basis, marks, start, end } = line;
  const indent = Math.max(0, passage.text.slice(start, end).search(/\S/));
  const from = Math.min(start + indent, ...marks.map((mark) => mark.start));
  return {
    basis,
    place: { ...passage.address, start, end, ...marks[0] },
    line: lineNumberOf(line),
    pieces: isQuoted ? piecesOf({ passage, start: from, end }, marks, QUOTED_LINE_LENGTH) : undefined,
  };
}
