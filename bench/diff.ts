// The share of words that each of Review's views colours, on the model-written rewrites: npm run bench:diff
import { readdirSync } from "node:fs";
import path from "node:path";
import { pairSentences, type Sentence } from "../lib/review/compare/pair-sentences";
import { diffThought } from "../lib/review/compare/word-diff";
import { rewriteTextSchema } from "../lib/trajectory/model/inputs";
import { runAt } from "./corpus";
import { placeSchema, readRows } from "./judge/sets";

const rows = ["checks", "judge"].flatMap((name) => {
  const folder = path.join(import.meta.dirname, name, "rewrites");
  const schema = placeSchema.extend(rewriteTextSchema.shape);
  return readdirSync(folder).flatMap((file) => readRows(path.join(folder, file), schema));
});

const totals = { rewrites: 0, words: 0, inWordDiff: 0, inPairs: 0, unpaired: 0 };

function count(text: string, { start, end, pair, changed }: Sentence): void {
  for (const { 0: word, index } of text.slice(start, end).matchAll(/\S+/g)) {
    totals.words++;
    if (pair === null) totals.unpaired++;
    if (changed.some((one) => one.start < start + index + word.length && start + index < one.end))
      totals.inPairs++;
  }
}

for (const file of new Set(rows.map((row) => row.file))) {
  const { run } = await runAt(file);
  for (const row of rows.filter((one) => one.file === file)) {
    const thought = run.turns[row.turn - 1]?.thought.trim();
    // Neither view colours a rewrite of no thought.
    if (!thought) continue;
    totals.rewrites++;
    for (const { kind, before, after } of diffThought(thought, row))
      if (kind !== "kept") totals.inWordDiff += `${before} ${after}`.match(/\S+/g)?.length ?? 0;
    for (const { original, rewrite } of pairSentences(thought, row)) {
      for (const sentence of original) count(thought, sentence);
      for (const sentence of rewrite) count(row[sentence.part], sentence);
    }
  }
}

const share = (words: number): string => `${((100 * words) / totals.words).toFixed(1)}%`;
console.log(`${totals.rewrites} rewrites with an original thought, ${totals.words} words in both texts`);
console.log(`coloured by the word diff: ${share(totals.inWordDiff)}`);
console.log(`coloured in paired sentences: ${share(totals.inPairs)}`);
console.log(`in sentences labelled new or dropped: ${share(totals.unpaired)}`);
