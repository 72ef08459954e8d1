import { expect, test } from "vitest";
import { SUBMIT, textRun, type Step } from "../../../../tests/support/runs";
import { importRun } from "../../../../tests/support/stages";
import { loadPatch } from "./load-patch";

const STEPS: Step[] = [
  { command: "cat > /tmp/p.py <<'EOF'\nprint(1)\nEOF" },
  { command: "cat /testbed/src/p.py" },
  { command: "cd /testbed/src && sed -i 's/a/b/' p.py" },
  {
    command: "git apply <<'EOF'\n--- a/src/p.py\n+++ b/src/p.py\n@@ -1 +1 @@\n-z\n+y\nEOF",
    output: "error: patch failed",
    code: 1,
  },
  { command: "git apply <<'EOF'\n--- a/src/p.py\n+++ b/src/p.py\n@@ -1 +1 @@\n-b\n+c\nEOF" },
  { command: "echo 'assert True' >> tests/test_p.py" },
  SUBMIT,
];
const changed = (path: string) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-a\n+c\n`;

async function patchOf(submission: string | null) {
  const run = textRun(STEPS);
  return loadPatch(await importRun({ ...run, info: { ...run.info, submission } }));
}

test("each file of a submitted patch has the turns that changed it", async () => {
  expect(await patchOf(["p.py", "src/p.py", "tests/test_p.py"].map(changed).join(""))).toMatchObject({
    source: "submitted",
    added: 3,
    removed: 3,
    files: [
      { path: "src/p.py", turns: [3, 5], isTest: false },
      { path: "tests/test_p.py", turns: [6], isTest: true },
      { path: "p.py", turns: [] },
    ],
  });
});

test.each([
  [null, "unrecorded"],
  ["", "empty"],
  ["It is fixed.", "answer"],
])("with the submission %j, the run's own edits are shown", async (submission, source) => {
  const patch = await patchOf(submission);
  expect(patch).toMatchObject({ source, fileCount: 3, answer: submission || null });
  expect(patch.files[0]).toMatchObject({
    path: "src/p.py",
    hunks: [
      { turn: 3, heading: "sed -i 's/a/b/' p.py" },
      { turn: 4, heading: "Failed, and changed nothing", lines: [] },
      { turn: 5, lines: [{ sign: "-" }, { sign: "+" }] },
    ],
  });
});
