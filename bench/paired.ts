// Simulates evaluations, to see how often the interval covers the true difference and how often the reading names a winner.
import { randomBeta, randomBinomial, randomLcg } from "d3-random";
import { differenceInterval, signFlipTest, verdictOf } from "../lib/stats/paired";

const EVALUATIONS = 1000;
const random = randomLcg(0.25);
const binomial = randomBinomial.source(random);
/** Most tasks are nearly always solved or nearly never, and the mean is 1/3. */
const chanceOfTask = randomBeta.source(random)(0.4, 0.8);

const percent = (count: number): string => `${((100 * count) / EVALUATIONS).toFixed(1)}%`;

/** The student also solves `gain` of what its base would fail. */
function simulate(tasks: number, [first, second]: readonly [number, number], gain: number): string[] {
  const truth = (gain * 2) / 3;
  let [covered, claimed] = [0, 0];
  for (let left = EVALUATIONS; left > 0; left--) {
    const differences = Array.from({ length: tasks }, () => {
      const base = chanceOfTask();
      return binomial(first, base + gain * (1 - base))() / first - binomial(second, base)() / second;
    });
    const interval = differenceInterval(differences);
    if (interval.low <= truth && truth <= interval.high) covered++;
    // Only then can a winner be named, and the test is the slow part.
    if (interval.low <= 0 && interval.high >= 0) continue;
    const verdict = verdictOf(differences, signFlipTest(differences).p, interval);
    if (verdict === "better" || verdict === "worse") claimed++;
  }
  return [percent(covered), percent(claimed)];
}

console.log(
  "| Tasks | Runs of each | Equal: covered | named a winner | 10 points apart: covered | named a winner |",
);
for (const tasks of [20, 100])
  for (const runs of [
    [1, 1],
    [3, 3],
    [1, 5],
  ] as const)
    console.log(
      `| ${[tasks, runs.join(" and "), ...simulate(tasks, runs, 0), ...simulate(tasks, runs, 0.15)].join(" | ")} |`,
    );
