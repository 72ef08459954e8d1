import { expect, test } from "vitest";
import { binomialCdf, shareOf, upperLimit } from "./binomial";

// The expected values are SciPy's.
test.each([
  [0, 10, 0, 0.3084971],
  [7, 20, 0.1539092, 0.5921885],
  [20, 20, 0.8315665, 1],
  [4000, 10_000, 0.3903785, 0.4096798],
  [87_750, 1_098_460, 0.0793782, 0.0803931],
])("the exact interval of %i in %i", (count, of, low, high) => {
  expect(shareOf(count, of).low).toBeCloseTo(low, 5);
  expect(shareOf(count, of).high).toBeCloseTo(high, 5);
});

test.each([
  [0, 59, 0.55],
  [2, 124, 0.87],
  [4, 181, 0.96],
])("%i defects in %i show a rate under 5%%, and one item fewer does not", (defects, sample, passChance) => {
  expect(upperLimit(defects, sample, 0.05)).toBeLessThan(0.05);
  expect(upperLimit(defects, sample - 1, 0.05)).toBeGreaterThan(0.05);
  expect(binomialCdf(defects, sample, 0.01)).toBeCloseTo(passChance, 2);
});
