import { diffArrays } from "diff";
import { REWRITE_PARTS, type RewritePart, type RewriteText } from "../../trajectory/model/rewrite-text";

/** A run of words. Joined, `before` gives back the thought, and `after` each part of the rewrite. */
export interface DiffSpan {
  kind: "kept" | "removed" | "added";
  before: string;
  after: string;
  part: RewritePart;
}

interface Word {
  text: string;
  key: string;
  part: RewritePart;
}

interface KeptRun {
  oldAt: number;
  newAt: number;
  length: number;
}

// The work grows with the square of this. Past it, the whole thought shows as replaced.
const MAX_EDITS = 2500;

export function diffThought(thought: string, rewrite: RewriteText): DiffSpan[] {
  const before = wordsOf(thought, "obs");
  const after = REWRITE_PARTS.flatMap((part) => wordsOf(rewrite[part], part));
  const keys = (words: Word[]): string[] => words.map(({ key }) => key);
  const end = { oldAt: before.length, newAt: after.length, length: 0 };

  const spans: DiffSpan[] = [];
  let [oldDone, newDone] = [0, 0];
  for (const { oldAt, newAt, length } of [...keptRuns(keys(before), keys(after)), end]) {
    const near = (after[newDone] ?? after.at(-1))?.part ?? "obs";
    for (const { text } of before.slice(oldDone, oldAt))
      append(spans, { kind: "removed", before: text, after: "", part: near });
    for (const { text, part } of after.slice(newDone, newAt))
      append(spans, { kind: "added", before: "", after: text, part });
    for (const [offset, { text, part }] of after.slice(newAt, newAt + length).entries()) {
      append(spans, { kind: "kept", before: before[oldAt + offset]?.text ?? "", after: text, part });
    }
    [oldDone, newDone] = [oldAt + length, newAt + length];
  }
  return spans;
}

function keptRuns(before: string[], after: string[]): KeptRun[] {
  const runs: KeptRun[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, value } of diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? []) {
    if (!added && !removed && isMeaningfulMatch(value)) {
      // The diff may have spent this run's first "the" on a chance match, which was then dropped.
      const last = runs.at(-1) ?? { oldAt: 0, newAt: 0, length: 0 };
      const room = Math.min(oldAt - last.oldAt, newAt - last.newAt) - last.length;
      let back = 0;
      while (back < room && before[oldAt - back - 1] === after[newAt - back - 1]) back++;
      runs.push({ oldAt: oldAt - back, newAt: newAt - back, length: value.length + back });
    }
    if (!added) oldAt += value.length;
    if (!removed) newAt += value.length;
  }
  return runs;
}

/** Two rewordings share "the" and "of a" by chance, and showing those as kept is only noise. */
function isMeaningfulMatch(keys: string[]): boolean {
  return keys.length >= 3 || keys.some((key) => key.length >= 5 || /\d/.test(key));
}

function wordsOf(text: string, part: RewritePart): Word[] {
  return (text.match(/^\s+|\S+\s*/g) ?? []).map((word) => {
    const core = /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/u.exec(word.slice(0, 200))?.[0];
    return { text: word, key: (core ?? word.trim()).toLowerCase(), part };
  });
}

function append(spans: DiffSpan[], span: DiffSpan): void {
  const last = spans.at(-1);
  if (last?.kind !== span.kind || last.part !== span.part) return void spans.push(span);
  last.before += span.before;
  last.after += span.after;
}
