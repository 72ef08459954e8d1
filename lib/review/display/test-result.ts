import { stripVTControlCharacters } from "node:util";

export interface TestResult {
  status: "passed" | "failed";
  /** Null where the runner gives no count. */
  passed: number | null;
  /** Errors count as failures. */
  failed: number | null;
}

type Counts = Pick<TestResult, "passed" | "failed">;
type Reader = (lines: string[]) => Counts[];

/** A summary comes last, so the start of a huge output is skipped. */
const MAX_SEARCHED_CHARACTERS = 100_000;
const MAX_LINE_LENGTH = 300;

const sum = (line: string, pattern: RegExp): number =>
  [...line.matchAll(pattern)].reduce((total, [, count]) => total + Number(count), 0);

/** Runners whose summary is one line, such as `2 failed, 5 passed in 0.3s`. */
const COUNTED_LINE = [
  /(?:^|= )(?:\d+ [a-z]+(?: [a-z]+)?(?:, | ))+in [\d.]+ ?s/, // pytest
  /^=* ?tests finished: \d+ passed/, // SymPy
  /^\s*Tests:? +\d+ (?:passed|failed|skipped)/, // Jest and Vitest
  /^test result: (?:ok|FAILED)\. \d+ passed/, // Cargo
  /^\s+\d+ (?:passing \(|failing$)/, // Mocha
];

export const isTestSummary = (line: string): boolean =>
  COUNTED_LINE.some((pattern) => pattern.test(line)) ||
  /^(?:Ran \d+ tests? in |OK(?: \(|$)|FAILED \()/.test(line);

const counted: Reader = (lines) =>
  lines
    .filter((line) => COUNTED_LINE.some((pattern) => pattern.test(line)))
    .map((line) => ({
      passed: sum(line, /\b(\d+) pass(?:ed|ing)/g),
      failed: sum(line, /\b(\d+) (?:fail(?:ed|ing)|errors?|exceptions?)\b/g),
    }));

/** Also Django's runner. */
const unittest: Reader = (lines) =>
  lines.flatMap((line, at) => {
    const ran = /^Ran (\d+) tests? in /.exec(line)?.[1];
    const verdict = ran && lines.slice(at + 1, at + 4).find((one) => /^(?:OK|FAILED)(?: \(|$)/.test(one));
    if (!verdict) return [];
    const failed = sum(verdict, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g);
    const neither = sum(verdict, /(?:skipped|expected failures)=(\d+)/g);
    return { passed: Math.max(0, Number(ran) - failed - neither), failed };
  });

/** Go names the tests that pass only when it is asked to. */
const go: Reader = (lines) => {
  const packages = lines.filter((line) =>
    /^(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[\w+ failed\])/.test(line),
  );
  if (packages.length === 0) return [];
  const count = (mark: string) => lines.filter((line) => line.startsWith(mark)).length || null;
  const failed = packages.some((line) => line.startsWith("FAIL")) ? count("--- FAIL") : 0;
  return [{ passed: count("--- PASS"), failed }];
};

/** How the test runs in an output went, added together. Null if it shows none, or one that ran no test. */
export function readTestResult(output: string): TestResult | null {
  const lines = output
    .slice(-MAX_SEARCHED_CHARACTERS)
    .split("\n")
    .map((line) => stripVTControlCharacters(line.slice(0, MAX_LINE_LENGTH)).trimEnd());
  const runs = [counted, unittest, go].flatMap((read) => read(lines));
  const total = (key: keyof Counts) =>
    runs.reduce<number | null>((all, run) => (all === null || run[key] === null ? null : all + run[key]), 0);
  const [passed, failed] = [total("passed"), total("failed")];
  if (passed === 0 && failed === 0) return null;
  return { status: failed === 0 ? "passed" : "failed", passed, failed };
}
