import { diffArrays } from "diff";
import { distance } from "fastest-levenshtein";
import type { Token } from "../../../platform/text/highlight";
import type { EditedLine } from "./file-edit";

export interface MarkedToken extends Token {
  /** It is what differs from the line's counterpart. */
  marked?: boolean;
}

type Range = [from: number, to: number];

const MAX_LINE_LENGTH = 400;
const MAX_CHANGED_WORDS = 40;
/** How many added lines are tried for each removed one. */
const CANDIDATES = 8;
/** Marks in lines that are less alike would cover most of both. */
const MIN_LIKENESS = 0.55;

function likeness(before: string, after: string): number {
  if (Math.max(before.length, after.length) > MAX_LINE_LENGTH) return 0;
  const [a, b] = [before.trim(), after.trim()];
  if (a === "" || b === "") return 0;
  const score = 1 - distance(a, b) / Math.max(a.length, b.length);
  // A line that was only lengthened or cut is its counterpart, however much was added.
  return Math.min(a.length, b.length) >= 8 && (a.includes(b) || b.includes(a))
    ? Math.max(score, MIN_LIKENESS)
    : score;
}

/** Pairs each removed line with a like line added in its place, and gives what differs, by the line's position. */
export function changedRanges(lines: EditedLine[]): Map<number, Range[]> {
  const ranges = new Map<number, Range[]>();
  let firstFree = 0;
  for (const [at, { sign, text }] of lines.entries()) {
    if (sign !== "-") continue;
    if (firstFree <= at) for (firstFree = at; lines[firstFree]?.sign === "-";) firstFree++;
    const following = lines.slice(firstFree, firstFree + CANDIDATES);
    const end = following.findIndex((line) => line.sign !== "+");
    const scores = following.slice(0, end < 0 ? undefined : end).map((line) => likeness(text, line.text));
    const best = Math.max(...scores);
    if (best < MIN_LIKENESS) continue;
    const partner = firstFree + scores.indexOf(best);
    const [removed, added] = differences(text, lines[partner]?.text ?? "");
    ranges.set(at, removed).set(partner, added);
    firstFree = partner + 1;
  }
  return ranges;
}

function differences(before: string, after: string): [Range[], Range[]] {
  const words = (line: string): string[] => line.match(/[\p{L}\p{N}_]+|\s|[^]/gu) ?? [];
  const changes = diffArrays(words(before), words(after), { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const side = (other: "added" | "removed"): Range[] => {
    const ranges: Range[] = [];
    let end = 0;
    for (const { value, added, removed } of changes.filter((change) => !change[other])) {
      const start = end;
      end += value.join("").length;
      if (!added && !removed) continue;
      const last = ranges.at(-1);
      // One space or dot between two marks would only make them harder to read.
      if (last && start - last[1] <= 1) last[1] = end;
      else ranges.push([start, end]);
    }
    return ranges;
  };
  return [side("added"), side("removed")];
}

export function markTokens(tokens: Token[], ranges: Range[] = []): MarkedToken[] {
  let end = 0;
  return tokens.flatMap((token) => {
    const start = end;
    end += token.text.length;
    const cuts = [start, ...ranges.flat().filter((cut) => cut > start && cut < end)];
    return cuts.map((from, at) => ({
      ...token,
      text: token.text.slice(from - start, (cuts[at + 1] ?? end) - start),
      ...(ranges.some(([first, last]) => from >= first && from < last) && { marked: true }),
    }));
  });
}
