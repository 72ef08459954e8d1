import type { Passage } from "../../checks/record/passage";
import { tellingLines, type KeptLine } from "../display/telling-lines";
import type { Basis, CitedLine } from "./cite-lines";
import { lineNumberOf, type Line } from "./matching-lines";
import type { Range } from "./sentences";

/** A line's text, cut at the ends of its marks. The pieces at odd positions are the marked ones. */
export type Pieces = string[];

export interface ExcerptLine extends KeptLine {
  /** Both are missing from a line that is only context. */
  basis?: Basis;
  pieces?: Pieces;
}

// The characters that fit in a row on a laptop's screen.
const ROW_LENGTH = 140;
// In characters, so that the words between two near marks stay whole.
const MIN_BESIDE_MARK = 24;
const MIN_ROWS_PER_MESSAGE = 3;

/** Each message of an observation, folded to its cited lines, with the context that fits in `room` rows. A fold takes one. */
export function excerptObservation(
  observation: Passage[],
  cited: CitedLine[],
  room: number,
): ExcerptLine[][] {
  const rows = Math.max(MIN_ROWS_PER_MESSAGE, Math.floor((room + 2) / observation.length) - 2);
  return observation.map((passage) =>
    excerptOf(
      passage,
      cited.filter((line) => line.passage === passage),
      rows,
    ),
  );
}

function excerptOf(passage: Passage, cited: CitedLine[], rows: number): ExcerptLine[] {
  const lines = passage.text === "" ? [] : passage.text.replace(/\n$/, "").split("\n");
  // A few long lines may be all that there is to read.
  const length = ROW_LENGTH * Math.max(2, Math.floor(rows / lines.length));
  const chosen = new Map<number, ExcerptLine>();
  for (const one of cited) {
    const own = cited.filter(({ start }) => start === one.start);
    const pieces = piecesOf(
      one,
      own.flatMap(({ marks }) => marks),
      length,
    );
    const { basis } = own.find((other) => other.basis !== "wording") ?? one;
    const line = lineNumberOf(one) - 1;
    chosen.set(line, { line, text: pieces.join(""), basis, pieces });
  }

  const last = lines.length - 1;
  const rowsTaken = (): number =>
    [...chosen.values()].reduce(
      (sum, { line, text }) =>
        sum + Math.ceil((text.length || 1) / ROW_LENGTH) + (line < last && !chosen.has(line + 1) ? 1 : 0),
      chosen.has(0) ? 0 : 1,
    );
  const add = (line: number, most: number, failure?: boolean): boolean => {
    const text = lines[line];
    if (text === undefined || chosen.has(line)) return false;
    chosen.set(line, { line, text: text.length > most ? `${text.slice(0, most - 1)}…` : text, failure });
    return true;
  };
  const addIfItFits = (line: number, failure?: boolean): void => {
    if (add(line, length, failure) && rowsTaken() > rows) chosen.delete(line);
  };

  const anchors = [...chosen.keys()];
  // A rewrite may mislead by what it leaves out, so errors and the output's last line come before context.
  const failures = tellingLines(passage.text)?.filter(({ failure }) => failure) ?? [];
  for (const { line } of failures.slice(-2)) addIfItFits(line, true);
  addIfItFits(last);
  for (let distance = 0; distance < rows; distance++)
    for (const line of anchors.length > 0 ? anchors : [0, last])
      for (const near of [line + distance, line - distance])
        if (distance === 0 || chosen.has(near - 1) || chosen.has(near + 1)) addIfItFits(near);
  // A fold of one line would save nothing.
  for (const line of [-1, ...chosen.keys()])
    if (chosen.has(line + 2) || line + 1 === last) add(line + 1, ROW_LENGTH);
  return [...chosen.values()].sort((a, b) => a.line - b.line);
}

/** Cuts a line to about `length` characters, and keeps every mark with some text around it. */
export function piecesOf({ passage: { text }, start, end }: Line, marks: Range[], length: number): Pieces {
  const merged: Range[] = [];
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && mark.start <= last.end + 1) last.end = Math.max(last.end, mark.end);
    else merged.push({ ...mark });
  }
  const edges = [start, ...merged.flatMap((mark) => [mark.start, mark.end]), end];
  const pieces = edges.slice(1).map((to, at) => text.slice(edges[at], to).replaceAll("\r", ""));
  if (end - start <= length) return pieces;

  const marked = merged.reduce((sum, mark) => sum + mark.end - mark.start, 0);
  const side = Math.max(MIN_BESIDE_MARK, Math.floor((length - marked) / merged.length / 2) - 1);
  return pieces.map((piece, at) => {
    const isMark = at % 2 === 1;
    const keep = isMark ? length / 2 : side;
    const [head, tail] = [at === 0 ? 0 : keep, at === pieces.length - 1 ? 0 : keep];
    return piece.length <= head + tail + MIN_BESIDE_MARK / 2
      ? piece
      : `${piece.slice(0, head)}…${piece.slice(piece.length - tail)}`;
  });
}
