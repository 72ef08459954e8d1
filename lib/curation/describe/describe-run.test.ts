import { expect, test } from "vitest";
import { plainMessage } from "../../trajectory/model/turn";
import { describeRun } from "./describe-run";

function described({ task = "Fix it.", name = "run", path = "run.json", document = {}, ...rest }) {
  const run = { format: "chat", system: null, task, turns: [], closing: [], ...rest };
  return describeRun(run, { name, path, document, secrets: [] });
}

test.each([
  [
    { document: { instance_id: " scikit-learn__scikit-learn-14141 " } },
    "scikit-learn__scikit-learn-14141",
    "scikit-learn/scikit-learn",
  ],
  [{ document: { instance_id: "python__mypy-15976_0" } }, "python__mypy-15976", "python/mypy"],
  [{ name: "mozilla__pdf.js.acb0f10f.pr_8316" }, "mozilla__pdf.js.acb0f10f.pr_8316", "mozilla/pdf.js"],
  [
    { document: { task_id: "HumanEval/3", instance: { repo: "https://github.com/a/b.git" } } },
    "HumanEval/3",
    "a/b",
  ],
  [{ path: "trajs/sympy__sympy-13372/log.json" }, "sympy__sympy-13372", "sympy/sympy"],
  [{ path: "gpt-5--sympy__sympy-13372.traj" }, "sympy__sympy-13372", "sympy/sympy"],
  [
    { path: "job/django__django-11163__Ab3dE5f/agent/trajectory.json" },
    "django__django-11163",
    "django/django",
  ],
  [{ path: "job/solid-bg-removal__RPdA6VZ/agent/trajectory.json" }, "solid-bg-removal", null],
  [{ taskId: "whole-name", path: "job/whole__RPdA6VZ/agent/trajectory.json" }, "whole-name", null],
])("%j names its task", (clues, task, repository) => {
  expect(described(clues)).toMatchObject({ task, repository });
});

test.each([
  { document: { instance_id: "17" } },
  { document: { instance_id: "None" } },
  { path: "job/marshmallow-code__marshmallow-13__Ab3dE5f/agent/trajectory.json" },
  { path: "sympy__sympy-13372/rows.jsonl" },
  { task: "As in https://github.com/a/b/issues/1, it fails." },
])("%j could name many tasks, so its text decides", (clues) => {
  expect(described(clues)).toMatchObject({ task: expect.stringMatching(/^text-/), repository: null });
});

const WRAPPERS = [
  (text: string) =>
    `<pr_description>\nConsider the following PR description:\n${text}\n</pr_description>\n\n<instructions>Go.</instructions>`,
  (text: string) =>
    `<uploaded_files>\n/testbed\n</uploaded_files>\n\n<issue_description>\n${text}\n</issue_description>\nGo.`,
  (text: string) =>
    `Please solve this issue: ${text}\n\nYou can execute bash commands and edit files to implement it.`,
  (text: string) =>
    `Here's the issue text:\nISSUE:\n${text}\n\nINSTRUCTIONS:\nNow, you're going to solve this issue alone.`,
  (text: string) => `Reply in JSON.\n\nTask Description:\n${text}\n\nCurrent terminal state:\nroot@1f2e:/#`,
];

test.each(WRAPPERS)("a wrapping neither hides a task nor joins two: %#", (wrap) => {
  const taskOf = (task: string) => described({ task }).task;
  expect(taskOf(wrap("It crashes.\nOn start.").replaceAll("\n", "\r\n"))).toBe(
    taskOf("It crashes.\nOn start."),
  );
  // A task may quote the wrapping.
  expect(taskOf(wrap(`${wrap("Quoted.")}\nOne.`))).not.toBe(taskOf(wrap(`${wrap("Quoted.")}\nTwo.`)));
  expect(taskOf(wrap("One."))).not.toBe(taskOf(wrap("Two.")));
});

test("sizes count what was recorded, and are empty where nothing was", () => {
  const patch =
    "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,3 @@\n--- old\n+++ new\n+more\n same\n";
  const closing = [0, 1, 127].map((returnCode) => plainMessage("é".repeat(50), { returnCode }));
  expect(described({ task: "x".repeat(29), submission: patch, closing })).toMatchObject({
    tokens: 100,
    failedCommands: 2,
    patchLines: 3,
  });
  expect(["", "The answer is 4.", null].map((submission) => described({ submission }).patchLines)).toEqual([
    0,
    null,
    null,
  ]);
});
