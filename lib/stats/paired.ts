// Two models on the same tasks. Each task gives one difference: the first's share of resolved runs less the second's.
import { randomBinomial, randomLcg } from "d3-random";
import { SIGNIFICANCE_LEVEL, signTest } from "./sign-test";

export const VERDICTS = ["better", "worse", "unclear", "too-few"] as const;

const RESAMPLES = 10_000;
const MAX_DRAWN_SINGLY = 1000;
const FLIPS = 20_000;
/** Shares such as 2/3 − 1/3 and 1 − 2/3 differ in their last bits. */
const TOLERANCE = 1e-9;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const seededBinomial = () => randomBinomial.source(randomLcg(0.5));

/** Each value with how often it occurs, ascending, so that a draw does not depend on the order of the tasks. */
function tally(values: number[]): { value: number; count: number }[] {
  const groups: { value: number; count: number }[] = [];
  for (const value of Float64Array.from(values).sort()) {
    const last = groups.at(-1);
    if (last && value - last.value < TOLERANCE) last.count++;
    else groups.push({ value, count: 1 });
  }
  return groups;
}

/**
 * The two-sided chance of a total this far from 0, if each task's difference were as likely to have the other sign.
 * Where all differences are of one size, as with one run of each task, that is the exact McNemar test.
 */
export function signFlipTest(differences: number[]): { p: number; isExact: boolean } {
  const changed = differences.filter((difference) => Math.abs(difference) > TOLERANCE);
  const sizes = tally(changed.map(Math.abs));
  if (sizes.length <= 1) {
    const gained = changed.filter((difference) => difference > 0).length;
    return { p: signTest(gained, changed.length - gained), isExact: true };
  }
  const [observed, binomial] = [Math.abs(sum(changed)), seededBinomial()];
  const flips = sizes.map(({ value, count }) => {
    const positives = binomial(count, 0.5);
    return () => value * (2 * positives() - count);
  });
  // The observed signs count as one draw, so p is never 0.
  let asFar = 1;
  for (let draw = 0; draw < FLIPS; draw++)
    if (Math.abs(sum(flips.map((flip) => flip()))) >= observed - TOLERANCE) asFar++;
  return { p: asFar / (FLIPS + 1), isExact: false };
}

/** Gives a function for the total of one resample. */
function drawSingly(values: number[]): () => number {
  const [sorted, random] = [Float64Array.from(values).sort(), randomLcg(0.5)];
  return () => {
    let total = 0;
    for (let left = sorted.length; left > 0; left--)
      total += sorted[Math.floor(random() * sorted.length)] ?? 0;
    return total;
  };
}

/** The same, at a cost that does not grow with the tasks: it draws how often each value comes up. */
function drawInGroups(values: number[]): () => number {
  const [groups, binomial] = [tally(values), seededBinomial()];
  return () => {
    let [total, toDraw, toDrawFrom] = [0, values.length, values.length];
    for (const { value, count } of groups) {
      const drawn = binomial(toDraw, count / toDrawFrom)();
      total += value * drawn;
      toDraw -= drawn;
      toDrawFrom -= count;
    }
    return total;
  };
}

/**
 * The 95% percentile bootstrap interval of the mean difference. One gained and one regressed task are added first, as in
 * Bonett and Price's interval. Without them, a few tasks that all agree would give an interval of no width.
 */
export function differenceInterval(differences: number[]): { low: number; high: number } {
  const values = [...differences, -1, 1];
  const drawTotal = values.length <= MAX_DRAWN_SINGLY ? drawSingly(values) : drawInGroups(values);
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    const total = drawTotal();
    return Math.abs(total) < TOLERANCE ? 0 : total / values.length;
  }).sort();
  return { low: means[RESAMPLES * 0.025] ?? -1, high: means[RESAMPLES * 0.975 - 1] ?? 1 };
}

/** The test and the interval must agree, since the test alone is too ready where the sides' repeats differ in number. */
export function verdictOf(
  differences: number[],
  p: number,
  { low, high }: { low: number; high: number },
): (typeof VERDICTS)[number] {
  const differing = differences.filter((difference) => difference !== 0).length;
  if (signTest(differing, 0) >= SIGNIFICANCE_LEVEL) return "too-few";
  if (p >= SIGNIFICANCE_LEVEL) return "unclear";
  if (low > 0) return "better";
  return high < 0 ? "worse" : "unclear";
}
