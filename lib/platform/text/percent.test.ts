import { expect, test } from "vitest";
import { exactPercent, percent, percentInterval } from "./percent";

test("a measured share is 0% or 100% only if it is", () => {
  expect([0, 0.0004, 0.125, 1 / 3, 0.996, 0.9996, 1].map(percent)).toEqual(
    "0% <0.1% 12.5% 33.3% 99.6% >99.9% 100%".split(" "),
  );
});

test("a share that was typed comes back as it was typed", () => {
  for (let hundredths = 0; hundredths <= 10_000; hundredths++)
    expect(exactPercent(hundredths / 100 / 100)).toBe(hundredths / 100);
});

test.each([
  [0.8456, 1, "84–100%"],
  [0.428, 0.941, "42–95%"],
  [0.0126, 0.0301, "1.2–3.1%"],
  [0.07, 0.29, "7–29%"],
])("the interval from %d to %d is rounded outwards", (low, high, text) => {
  expect(percentInterval({ low, high })).toBe(text);
});
