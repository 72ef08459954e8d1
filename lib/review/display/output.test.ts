import fc from "fast-check";
import { expect, test } from "vitest";
import { keepLines, tellingLines } from "./telling-lines";
import { readTestResult } from "./test-result";

test.each<[string, string, number | null, number | null]>([
  ["===== 2 failed, 5 passed, 1 xfailed, 1 error in 0.31s =====", "failed", 5, 3],
  ["\x1b[32m7 passed\x1b[0m, 2 warnings in 1.2s\r\n", "passed", 7, 0],
  ["Ran 9 tests in 0.1s\n\nFAILED (failures=1, errors=2, skipped=1, expected failures=1)", "failed", 4, 3],
  ["Ran 3 tests in 0.1s\n\nOK\nDestroying test database", "passed", 3, 0],
  ["== tests finished: 8 passed, 2 expected to fail, 1 exceptions, in 0.5 seconds ==", "failed", 8, 1],
  ["Test Suites: 1 failed, 1 total\nTests:       1 failed, 4 passed, 5 total", "failed", 4, 1],
  ["ok  \texample.com/a\t0.01s", "passed", null, 0],
  ["--- FAIL: TestA (0.00s)\nFAIL\nFAIL\texample.com/a\t0.01s", "failed", null, 1],
  ["FAIL\texample.com/a [build failed]", "failed", null, null],
  ["test result: ok. 3 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed", "passed", 3, 0],
])("%j has %s", (output, status, passed, failed) => {
  expect(readTestResult(output)).toEqual({ status, passed, failed });
});

test.each(["Case 5 passed!", "Ran 0 tests in 0.000s\n\nOK", "== 3 skipped in 0.1s ==", ""])(
  "%j is no test result",
  (output) => {
    expect(readTestResult(output)).toBeNull();
  },
);

const filler = (count: number) => Array<string>(count).fill("working");

test("a long output folds to its error, the last frame and the summary", () => {
  const traceback = ['  File "b.py", line 2, in f', "    g()", "ValueError: no"];
  const output = ["start", ...filler(5000), ...traceback, ...filler(50), "1 failed in 2.0s", ...filler(20)];
  const kept = tellingLines(output.join("\n")) ?? [];
  expect(kept.map(({ text }) => text)).toEqual(["start", ...traceback, "1 failed in 2.0s", ...filler(2)]);
  expect(kept.filter(({ failure }) => failure).map(({ line }) => line)).toEqual([5003, 5054]);
});

test("short output is not folded, and endless errors are", () => {
  expect(tellingLines(filler(14).join("\n"))).toBeNull();
  expect(tellingLines("ValueError: no\n".repeat(10_000))).toHaveLength(6);
});

test("the wanted lines are kept in order, and no gap is too short to be worth folding", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(39)), (wanted) => {
      const kept = keepLines(filler(40), wanted).map(({ line }) => line);
      expect(kept).toEqual(expect.arrayContaining(wanted));
      const gaps = [...kept, 40].map((line, at) => line - (kept[at - 1] ?? -1) - 1);
      expect(gaps.filter((gap) => gap !== 0 && gap < 3)).toEqual([]);
    }),
    { seed: 1 },
  );
});
