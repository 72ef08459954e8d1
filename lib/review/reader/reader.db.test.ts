import { describe, expect, test } from "vitest";
import { steps, SUBMIT, textRun, toolRun, type Step } from "../../../tests/support/runs";
import { giveRewrite, importRun, judge } from "../../../tests/support/stages";
import { clearRisk } from "../../behavior/clear-risk";
import { findStop, loadLandmarks, type StopKind } from "./landmarks";
import { countMatches, listMatches } from "./matches";
import { findNeighbors } from "./neighbors";
import { loadOutlineTurns } from "./outline";

const STUCK = { command: "make", output: "make: *** No targets.", code: 2 };
const STORY: Step[] = [
  { command: "grep -r walls .", code: 1 },
  { command: "pytest | tail", output: `${"noise\n".repeat(5000)}=== 2 failed, 5 passed in 0.3s ===` },
  { command: "sed -i 's/a/b/' main.py" },
  ...[STUCK, STUCK, STUCK, STUCK],
  { command: "pytest", output: "=== 7 passed in 0.3s ===" },
  { command: "git rm tests/test_walls.py && sed -i 's/b/c/' main.py" },
  { command: "cat old.log", output: "=== 9 failed in 1s ===" },
  SUBMIT,
];

async function stopsIn(id: string, kind: StopKind): Promise<number[]> {
  const stops: number[] = [];
  for (let turn: number | null = 0; (turn = await findStop(id, { kind, turn, direction: "next" }));)
    stops.push(turn);
  return stops;
}

test("an outline's window says how each of its turns went", async () => {
  const id = await importRun(textRun(STORY));
  await giveRewrite(id, 3).then(() => judge(id, 3, "bad-action"));
  expect(await loadOutlineTurns(id, { from: 1, to: 5 })).toMatchObject([
    { turnIndex: 1, failed: false, tests: null },
    { turnIndex: 2, failed: true, tests: { status: "failed", failed: 2, passed: 5 } },
    { turnIndex: 3, tags: ["edit"], status: "rejected", badAction: true },
    { turnIndex: 4, summary: "make", failed: true, risks: [] },
    { turnIndex: 5, risks: ["loop"] },
  ]);
  expect(await loadOutlineTurns(id, { from: 10, to: 59 })).toMatchObject([
    { tests: null },
    { turnIndex: 11 },
  ]);
});

/** A chat with calls of any tool, whose results have no exit code unless one is given. */
const chatRun = (turns: { calls: [name: string, input: object][]; output?: string; code?: number }[]) => ({
  messages: [
    { role: "user", content: "Fix the walls." },
    ...turns.flatMap(({ calls, output = "", code }, turn) => [
      {
        role: "assistant",
        content: "",
        tool_calls: calls.map(([name, input], at) => ({
          id: `call_${turn}_${at}`,
          type: "function",
          function: { name, arguments: JSON.stringify(input) },
        })),
      },
      ...calls.map((_, at) => ({
        role: "tool",
        tool_call_id: `call_${turn}_${at}`,
        content: output,
        extra: { returncode: code },
      })),
    ]),
  ],
});
const bash = (command: string): [string, object] => ["bash", { command }];
const replace = (path: string): [string, object] => [
  "str_replace_editor",
  { command: "str_replace", path, old_str: "a", new_str: "b" },
];

test("an outline's row shows the command that follows a `cd`", async () => {
  const id = await importRun(chatRun([{ calls: [bash("cd src"), bash("pytest")] }]));
  expect(await loadOutlineTurns(id, { from: 1, to: 1 })).toMatchObject([{ summary: "pytest" }]);
});

test("a result that is wrapped in JSON is read and searched as it was printed", async () => {
  const printed = `say "hi"\n${"noise\n".repeat(5000)}=== 7 passed in 0.3s ===\n`;
  const wrapped = JSON.stringify({ output: printed, metadata: { exit_code: 0, duration_seconds: 0.1 } });
  const id = await importRun(
    chatRun([
      { calls: [bash("pytest")], output: wrapped, code: 0 },
      { calls: [bash("ls")], output: "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nmain.py", code: 0 },
    ]),
  );
  expect((await loadLandmarks(id)).lastCheck).toMatchObject({ tests: { passed: 7 } });
  const total = async (text: string) => (await countMatches(id, text, 0)).total;
  expect(await Promise.all(['say "hi"', "main.py", "duration", "Wall time"].map(total))).toEqual([
    1, 1, 0, 0,
  ]);
});

describe("landmarks", () => {
  test("a check fails by what it printed, where no exit code tells", async () => {
    const crash = "a\nb\nc\nTraceback (most recent call last):\nValueError: no walls";
    const id = await importRun(
      chatRun([
        { calls: [bash("python main.py")], output: crash },
        { calls: [bash("cat old.log")], output: crash },
        { calls: [bash("pytest")], output: `${crash}\n=== 7 passed in 0.3s ===` },
        { calls: [bash("pyright")], output: "main.py\n2 errors, 0 warnings, 0 informations" },
        { calls: [bash("python -m pytest | head")], output: "python: No module named pytest", code: 0 },
        { calls: [bash("grep walls main.py")], output: "Command exited with code 1", code: 1 },
      ]),
    );
    expect(await stopsIn(id, "failure")).toEqual([1, 4, 5]);
  });

  test("an edit that its tool rejected changed nothing", async () => {
    const id = await importRun(
      chatRun([
        { calls: [replace("main.py")], output: "Edited." },
        { calls: [bash("pytest")], output: "=== 7 passed in 0.3s ===" },
        { calls: [replace("walls.py")], output: "ERROR:\nNo replacement was performed" },
      ]),
    );
    expect(await loadLandmarks(id)).toMatchObject({
      stops: { edit: { count: 2 } },
      changedFiles: { count: 1, first: ["main.py"] },
      lastCheck: { isBeforeEdit: false },
    });
  });

  test("a change to one of the project's tests is an edit, and one to the run's own script is not", async () => {
    const id = await importRun(
      chatRun([
        { calls: [bash("echo 'print(1)' > test_mine.py")] },
        { calls: [replace("test_mine.py")] },
        { calls: [bash("cat tests/test_walls.py")] },
        { calls: [replace("tests/test_walls.py")] },
      ]),
    );
    expect(await stopsIn(id, "edit")).toEqual([4]);
    expect((await loadLandmarks(id)).changedFiles).toEqual({ count: 1, first: ["tests/test_walls.py"] });
  });

  test("a loop is one stop, and a search that finds nothing is no failure", async () => {
    const id = await importRun(textRun(STORY));
    expect(await stopsIn(id, "failure")).toEqual([2, 4, 5]);
    expect(await stopsIn(id, "edit")).toEqual([3, 9]);
    expect(await findStop(id, { kind: "failure", turn: 4, direction: "previous" })).toBe(2);
    expect(await findStop(id, { kind: "failure", turn: 2, direction: "previous" })).toBeNull();
    expect(await loadLandmarks(id)).toMatchObject({
      stops: { edit: { count: 2, first: 3 }, failure: { count: 3, first: 2 }, risk: { first: 5 } },
      loops: [{ from: 5, to: 7 }],
      changedFiles: { count: 1, first: ["main.py"] },
      lastCheck: { turnIndex: 8, tests: { status: "passed", passed: 7 }, isBeforeEdit: true },
    });
  });

  test("without a test run they name the last check, and with a patch its files", async () => {
    const patch = ["notes.txt", "main.py"].map(
      (file) => `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-a\n+b\n`,
    );
    const run = textRun([
      { command: "sed -i 's/a/b/' main.py" },
      { command: "python main.py", code: 1 },
      SUBMIT,
    ]);
    const id = await importRun({ ...run, info: { ...run.info, submission: patch.join("") } });
    expect(await loadLandmarks(id)).toMatchObject({
      changedFiles: { count: 2, first: ["main.py", "notes.txt"] },
      lastCheck: { turnIndex: 2, failed: true, tests: null, isBeforeEdit: false },
    });
  });

  test("a cleared risk is listed, but is no stop and folds nothing", async () => {
    const id = await importRun(textRun(STORY));
    await clearRisk({ trajectoryId: id, risk: "loop", cleared: true });
    const { risks, loops, stops } = await loadLandmarks(id);
    expect(risks).toContainEqual(expect.objectContaining({ risk: "loop", cleared: true, turnCount: 3 }));
    expect([loops, stops.risk.first]).toEqual([[], 9]);
  });

  test("their size does not grow with the run", async () => {
    const sizeFor = async (turns: number) =>
      JSON.stringify(
        await loadLandmarks(await importRun(textRun(Array<Step>(turns).fill(STUCK), { task: `${turns}` }))),
      ).length;
    expect(await sizeFor(1200)).toBeLessThan(1.1 * (await sizeFor(50)));
  });
});

describe("search", () => {
  const ALL = { from: 1, to: 50 };

  test("finds any part of a word in every part of a run, in reading order", async () => {
    const padding = "x\n".repeat(20_000);
    const id = await importRun(
      textRun(
        [
          {
            thought: "A HayNeedle.",
            command: "ls",
            output: `${padding}one nee\x1b(B\x1b[31mdle, two needles${padding}`,
          },
          { command: "cat needle.py", output: "last needle" },
        ],
        { task: "Find the needle." },
      ),
    );
    const matches = await listMatches(id, "EEDLE", ALL);
    expect(matches.map(({ turnIndex, part, times }) => `${turnIndex} ${part} ${times}`)).toEqual([
      "0 task 1",
      "1 thought 1",
      "1 result 2",
      "2 command 1",
      "2 result 1",
    ]);
    expect(matches[1]!.excerpt).toEqual(["A HayN", "eedle", "."]);
    expect(await listMatches(id, "eedle", { from: 4, to: 4 })).toEqual([matches[3]]);
    expect(await countMatches(id, "eedle", 2)).toEqual({ total: 5, before: 3 });
  });

  test("takes the text literally, and as the page draws it", async () => {
    const id = await importRun(toolRun([{ command: "ls", output: "100% of a_b (c" }, SUBMIT]));
    const total = async (text: string) => (await countMatches(id, text, 0)).total;
    expect(await Promise.all(["0% of a_b (", "1%b", "a.b", "returncode", "\0"].map(total))).toEqual([
      1, 0, 0, 0, 0,
    ]);
  });
});

test("neighbours follow the selection and its order, and open at the turn that matched", async () => {
  const [short, long, middling] = [
    await importRun(textRun(steps(2), { task: "Short." })),
    await importRun(textRun(steps(9), { task: "Long." })),
    await importRun(textRun(steps(5), { task: "Middling." })),
  ];
  expect(await findNeighbors(middling, {}, { sort: "turns", descending: true })).toMatchObject({
    previous: { id: long },
    next: { id: short },
  });
  expect(await findNeighbors(long, { search: "part3.py" }, {})).toMatchObject({
    previous: null,
    next: { id: middling, turn: 3, search: "part3.py" },
  });
});
