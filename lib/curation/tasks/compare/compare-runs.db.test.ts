import { expect, test } from "vitest";
import { steps, SUBMIT, textRun } from "../../../../tests/support/runs";
import { importRun } from "../../../../tests/support/stages";
import { getTrajectory } from "../../../trajectory/list-trajectories";
import { comparePatches, compareTurnsOf, TURNS_IN_A_PART, type TurnComparison } from "./compare-runs";

const task = "<issue_description>\nThe form drops empty fields.\n</issue_description>";
const stored = async (run: object) => getTrajectory(await importRun(run));
const shellRun = (commands: string[]) =>
  textRun([...commands.map((command) => ({ command })), SUBMIT], { task });

function toolCallRun(calls: [name: string, given: object][]) {
  const messages = calls.flatMap(([name, given], at) => [
    {
      role: "assistant",
      content: "",
      tool_calls: [{ id: `c${at}`, type: "function", function: { name, arguments: JSON.stringify(given) } }],
    },
    { role: "tool", tool_call_id: `c${at}`, content: "ok" },
  ]);
  return { messages: [{ role: "user", content: task }, ...messages] };
}

const layout = ({ stretches }: TurnComparison): string[] =>
  stretches.map(({ shared, a, b }) =>
    [a, b].map((turns) => turns.map(({ turnIndex }) => turnIndex).join()).join(` ${shared?.kind ?? "|"} `),
  );

test("turns are paired across scaffolds where they did the same thing", async () => {
  const path = "/testbed/forms/models.py";
  const a = await stored(
    shellRun([
      'grep -rn -A 3 "def to_dict" .',
      "cat forms/fields.py",
      "sed -n 1,80p forms/models.py",
      "echo 'print(1)' > reproduce.py",
      "sed -i 's/if fields/if fields is not None/' forms/models.py",
      "cd /testbed && python tests/runtests.py --parallel 1 model_forms",
      "pytest tests/admin",
    ]),
  );
  const b = await stored(
    toolCallRun([
      ["Grep", { pattern: "to_dict|from_dict", path: "/testbed" }],
      ["str_replace_editor", { command: "view", path }],
      ["str_replace_editor", { command: "create", path: "/testbed/repro_bug.py", file_text: "print(2)" }],
      ["str_replace_editor", { command: "str_replace", path, old_str: "a", new_str: "b" }],
      ["execute_bash", { command: "python -m pytest -q tests/model_forms/tests.py::Basic" }],
      ["execute_bash", { command: "pytest tests/admin_views" }],
      ["finish", {}],
    ]),
  );
  const compared = await compareTurnsOf(a, b);
  expect(layout(compared)).toEqual([
    ...["1 search 1", "2 | ", "3 view 2", "4 write-script 3", "5 edit 4", "6 test 5", "7 | 6", "8 submit 7"],
  ]);
  expect(compared.overlap).toEqual([
    { kind: "edit", both: ["forms/models.py"], onlyA: [], onlyB: [] },
    { kind: "test", both: ["model_forms"], onlyA: ["admin"], onlyB: ["admin_views"] },
    { kind: "view", both: ["forms/models.py"], onlyA: ["forms/fields.py"], onlyB: [] },
    { kind: "search", both: ["to_dict"], onlyA: [], onlyB: ["from_dict"] },
  ]);
});

test("listings, which all look alike, displace no exact pair", async () => {
  const [edit, listings] = ["sed -i 's/a/b/' forms/models.py", ["ls", "ls forms"]];
  const [a, b] = [await stored(shellRun([edit, ...listings])), await stored(shellRun([...listings, edit]))];
  expect(layout(await compareTurnsOf(a, b))).toEqual([" | 1,2", "1 edit 3", "2,3 | ", "4 submit 4"]);
});

test("a change to one of the project's tests is an edit, and a test of the run's own is not", async () => {
  const a = await stored(
    shellRun(["cat tests/test_a.py", "echo pass > tests/test_a.py", "echo pass > tests/test_new.py"]),
  );
  const { overlap } = await compareTurnsOf(a, await stored(shellRun(["ls"])));
  expect(overlap[0]).toEqual({ kind: "edit", both: [], onlyA: ["tests/test_a.py"], onlyB: [] });
});

test("a long run is compared a part at a time, and no turn is lost", async () => {
  const [a, b] = [
    await stored(textRun(steps(TURNS_IN_A_PART + 2))),
    await stored(shellRun(["cat part9.py"])),
  ];
  expect(layout(await compareTurnsOf(a, b)).slice(0, 2)).toEqual(["1,2,3,4,5,6,7,8 | ", "9 view 1"]);
  expect((await compareTurnsOf(a, b)).stretches.flatMap((stretch) => stretch.a)).toHaveLength(
    TURNS_IN_A_PART,
  );
  expect(layout(await compareTurnsOf(a, b, 2))).toEqual([`${TURNS_IN_A_PART + 1},${TURNS_IN_A_PART + 2} | `]);
});

test("patches are aligned by file, with the shared ones first", async () => {
  const submitting = (files: string[]) => {
    const run = shellRun([`cat ${files[0]}`]);
    const diffs = files.map(
      (file) => `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-a\n+b\n`,
    );
    return importRun({ ...run, info: { ...run.info, submission: diffs.join("") } });
  };
  const { files } = await comparePatches(
    await submitting(["utils.py", "core.py"]),
    await submitting(["lib/utils.py", "core.py"]),
  );
  expect(files.map(({ a, b }) => [a?.path, b?.path])).toEqual([
    ["core.py", "core.py"],
    ["utils.py", undefined],
    [undefined, "lib/utils.py"],
  ]);
});
