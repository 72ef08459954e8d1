import { stripVTControlCharacters } from "node:util";
import { isFailureLine } from "../../behavior/risks/output";
import { isTestSummary } from "./test-result";

/** A line that stays in view when the text around it is folded. */
export interface KeptLine {
  /** From 0, in the text split at each `\n`. */
  line: number;
  text: string;
  /** It reports an error or a failed test. */
  failure?: boolean;
}

const MAX_UNFOLDED_LINES = 14;
const MAX_FAILURES = 6;
const SEARCHED_AT_EACH_END = 5000;
const MAX_LINE_LENGTH = 400;
/** A fold takes a line itself, so it would save nothing on fewer. */
const MIN_GAP = 3;
/** A test runner's account of a failure, which tagging has no need of. */
const FAILURE_DETAIL = /^(?:E {3}|\s*(?:●|✕|✗|×) \S|thread '.*' panicked|fatal: |[\w.]*(?:Error|Exception)$)/;
const FRAME = /^\s+File ".*", line \d+/;

/** The lines of these numbers, and any gap between them that is too short to fold. */
export function keepLines(lines: string[], wanted: Iterable<number>): KeptLine[] {
  const numbers = [...new Set(wanted)]
    .filter((line) => line >= 0 && line < lines.length)
    .sort((a, b) => a - b);
  const kept: number[] = [];
  for (const line of [...numbers, lines.length]) {
    const gapStart = (kept.at(-1) ?? -1) + 1;
    for (let one = line - gapStart < MIN_GAP ? gapStart : line; one <= line; one++) kept.push(one);
  }
  return kept.slice(0, -1).map((line) => {
    const text = lines[line] ?? "";
    return { line, text: text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text };
  });
}

/** An output's start and end, its errors and its test summary. Null if it is short enough to show whole. */
export function tellingLines(output: string): KeptLine[] | null {
  const lines = output.replace(/\n$/, "").split("\n");
  if (lines.length <= MAX_UNFOLDED_LINES) return null;
  const plain = lines.map((line, at) =>
    Math.min(at, lines.length - at) < SEARCHED_AT_EACH_END
      ? stripVTControlCharacters(line.slice(0, MAX_LINE_LENGTH)).trimEnd()
      : "",
  );
  const where = (test: (line: string) => boolean) =>
    plain.flatMap((line, at) => (line !== "" && test(line) ? at : []));

  const summaries = where(isTestSummary).slice(-3);
  const found = where(
    (line) =>
      !line.startsWith("Traceback") &&
      !/^\s*\d+[\t:→]/.test(line) &&
      (isFailureLine(line) || FAILURE_DETAIL.test(line)),
  );
  // The first failure is often the cause of the others, and the last ones are the runner's list of them.
  const failures = new Set([...found.slice(0, MAX_FAILURES / 2), ...found.slice(-MAX_FAILURES / 2)]);
  const lastFrames = [...failures].slice(0, 2).flatMap((line) => {
    const frame = [2, 3, 4].map((back) => line - back).find((at) => FRAME.test(plain[at] ?? ""));
    return frame === undefined ? [] : [frame, frame + 1];
  });

  // A terminal's screen ends in blank lines.
  const lastPrinted = plain.findLastIndex((line) => line !== "");
  const hasNews = failures.size > 0 || summaries.length > 0;
  const start = hasNews ? [0] : [0, 1, 2, 3, 4, 5];
  const end = (hasNews ? [2, 1] : [3, 2, 1]).map((back) => lastPrinted + 1 - back);
  const isFailure = new Set(found);
  return keepLines(lines, [...start, ...lastFrames, ...failures, ...summaries, ...end]).map((kept) =>
    isFailure.has(kept.line) ? { ...kept, failure: true } : kept,
  );
}
