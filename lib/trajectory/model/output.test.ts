import { expect, test } from "vitest";
import { unwrapOutput } from "./output";

const HEADER = "Chunk ID: 1b\nWall time: 0.05 seconds\nProcess exited with code 2\nOriginal token count: 3\n";

test.each([
  `${HEADER}Output:\nsay "hi"\n`,
  'Exit code: 2\nWall time: 0 seconds\nOutput:\nsay "hi"\n',
  String.raw`{"output":"say \"hi\"\n","metadata":{"exit_code":2,"duration_seconds":0.0}}`,
  String.raw`{"output": "say \"hi\"\n", "exit_code": 2, "error": null}`,
])("%j is unwrapped only once its exit code is known", (text) => {
  expect(unwrapOutput({ text, returnCode: 2 }).body).toBe('say "hi"\n');
  expect(unwrapOutput({ text, returnCode: null }).body).toBe(text);
});

test.each([
  '{"output": "a file that was printed"}',
  '{"output": "", "exit_code": 0, "error": "timed out"}',
  '{"output": "cut of',
  `${HEADER}Total output lines: 900\nOutput:\nhi`,
])("%j says more than its output, and stays whole", (text) => {
  expect(unwrapOutput({ text, returnCode: 0 }).body).toBe(text);
});
