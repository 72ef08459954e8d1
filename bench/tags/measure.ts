// Compares the tagger with the model-labelled turns: npm run bench:tags -- tuning|held-out [--misses]
import { readFileSync } from "node:fs";
import { runAt } from "../corpus";

const MEASURED = ["edit", "check", "submit"] as const;

async function labelledTurns(list: string) {
  const rows = readFileSync(new URL(`${list}.tsv`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));
  const turns = [];
  for (const file of new Set(rows.map(([name = ""]) => name))) {
    const { run, behavior } = await runAt(file);
    for (const [, index, labels = ""] of rows.filter(([name]) => name === file)) {
      const at = run.turns.findIndex((turn) => turn.index === Number(index));
      const [turn, found] = [run.turns[at], behavior[at]];
      if (!turn || !found) throw new Error(`${file} has no turn ${index}.`);
      turns.push({ file, turn, labels: labels.split(/[, ]+/), tags: found.tags });
    }
  }
  return turns;
}

const [list, option] = process.argv.slice(2);
if (list !== "tuning" && list !== "held-out") throw new Error("Usage: measure.ts tuning|held-out [--misses]");
const turns = await labelledTurns(list);

if (option === "--misses")
  for (const { file, turn, labels, tags } of turns) {
    if (MEASURED.every((tag) => labels.includes(tag) === tags.includes(tag))) continue;
    console.log(`${file} turn ${turn.index}: labelled ${labels.join()}, tagged ${tags.join()}`);
    for (const { text } of turn.commands) console.log(`  ${JSON.stringify(text.slice(0, 400))}`);
  }

const share = (part: number, whole: number): string =>
  whole === 0 ? "-" : `${(part / whole).toFixed(3)} (${part}/${whole})`;
console.log(`${turns.length} turns\ntag\tsupport\tprecision\trecall`);
for (const tag of MEASURED) {
  const labelled = turns.filter(({ labels }) => labels.includes(tag));
  const tagged = turns.filter(({ tags }) => tags.includes(tag)).length;
  const agreed = labelled.filter(({ tags }) => tags.includes(tag)).length;
  console.log([tag, labelled.length, share(agreed, tagged), share(agreed, labelled.length)].join("\t"));
}
