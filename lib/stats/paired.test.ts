import { expect, test } from "vitest";
import reference from "../../tests/support/paired-reference.json" with { type: "json" };
import { binomialCdf } from "./binomial";
import { differenceInterval, signFlipTest } from "./paired";

const differencesOf = (tasks: number, gained: number, regressed: number): number[] =>
  Array.from({ length: tasks }, (_, at) => (at < gained ? 1 : at < gained + regressed ? -1 : 0));

/** Two bootstraps agree only to their noise, and to one step where the means are on a grid. */
function expectInterval(differences: number[], expected: { low: number; high: number }, step: number) {
  const { low, high } = differenceInterval(differences);
  const tolerance = step + 0.025 * (expected.high - expected.low);
  expect(Math.abs(low - expected.low)).toBeLessThan(tolerance);
  expect(Math.abs(high - expected.high)).toBeLessThan(tolerance);
}

test.each(reference.single)(
  "$gained gained and $regressed regressed of $tasks match statsmodels and SciPy",
  (row) => {
    const differences = differencesOf(row.tasks, row.gained, row.regressed);
    const { p, isExact } = signFlipTest(differences);
    expect(isExact).toBe(true);
    expect(p / row.p).toBeCloseTo(1, 9);
    expectInterval(differences, row, 1 / (row.tasks + 2));
  },
);

test.each(reference.repeated)("repeats match SciPy's exact permutation test, case %#", (row) => {
  const { p, isExact } = signFlipTest(row.differences);
  expect(isExact).toBe(false);
  expect(Math.abs(p - row.p)).toBeLessThan(4 * Math.sqrt(row.p / 20_000));
  expectInterval(row.differences, row, 0.01);
});

test("neither depends on the order of the tasks, or on the last bits of a share", () => {
  const { differences } = reference.repeated[2]!;
  expect(differenceInterval(differences.toReversed())).toEqual(differenceInterval(differences));
  expect(signFlipTest(differences.toReversed())).toEqual(signFlipTest(differences));
  expect(signFlipTest([2 / 3 - 1 / 3, 1 - 2 / 3, 1 / 3])).toEqual({
    p: expect.closeTo(0.25, 12),
    isExact: true,
  });
});

test("with 12 tasks, the interval covers the true difference 95% of the time", () => {
  const tasks = 12;
  const chanceOf = (hits: number, trials: number, rate: number) =>
    binomialCdf(hits, trials, rate) - binomialCdf(hits - 1, trials, rate);
  const tables = Array.from({ length: tasks + 1 }, (_, gained) =>
    Array.from({ length: tasks + 1 - gained }, (_, regressed) => ({
      gained,
      regressed,
      ...differenceInterval(differencesOf(tasks, gained, regressed)),
    })),
  ).flat();
  for (const [gains, regresses] of [
    [0.1, 0.1],
    [0.1, 0.01],
    [0.3, 0.1],
    [0.05, 0.4],
  ] as const) {
    const coverage = tables
      .filter(({ low, high }) => low <= gains - regresses && gains - regresses <= high)
      .map(
        ({ gained, regressed }) =>
          chanceOf(gained, tasks, gains) * chanceOf(regressed, tasks - gained, regresses / (1 - gains)),
      )
      .reduce((total, chance) => total + chance);
    expect(coverage).toBeGreaterThan(0.95);
  }
});
