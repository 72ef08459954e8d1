import fc from "fast-check";
import { expect, test } from "vitest";
import { REFUSED_REPLY, SUBMIT, textRun, toolRun } from "../../tests/support/runs";
import { protocolFindings } from "../checks/rules/protocol";
import { miniSweAgent } from "../import/formats/scaffolds/mini-swe-agent";
import type { Tag } from "../trajectory/model/behavior";
import { draftOffline } from "./offline-draft";
import { operationOf } from "./operation";
import { contextOf } from "./writer/turn-context";

const draft = (run: object, index: number) =>
  draftOffline(contextOf(miniSweAgent.read(run), index, { round: null, stepLimit: 30 }), ["edit"]);

test("a draft is made of the turn's own observation, thought and command", () => {
  const run = textRun([
    { command: "python main.py", output: "Traceback:\nNameError: pray", code: 1 },
    {
      thought: "It crashed. The name is misspelt. I will mend it.",
      command: "sed -i s/pray/prey/ main.py",
      output: "later",
    },
    SUBMIT,
  ]);
  expect(draft(run, 2)).toEqual({
    obs: 'The last command returned 1 and showed 2 lines, including "NameError: pray".',
    thought: "The name is misspelt. I will mend it.",
    act: "Edit with `sed -i s/pray/prey/ main.py`.",
  });
});

test("it says so when there was no thought, and makes none up", () => {
  expect(draft(toolRun([{ command: "ls" }, SUBMIT]), 1)).toMatchObject({
    obs: 'No command has run yet. The task says: "Make the snake avoid walls.".',
    thought: "No reason was recorded for this step.",
  });
});

test.each<[Tag[], string]>([
  [["read", "edit", "edit", "check"], "Edit and test"],
  [["read-logs"], "Explore"],
  [["other"], "Run a command"],
])("the tags %o are the operation %s", (tags, operation) => {
  expect(operationOf(tags)).toBe(operation);
});

test.each([
  [
    "str_replace_editor",
    { command: "str_replace", path: "/a.py", old_str: 'x\n"' },
    "`str_replace` on `/a.py`",
  ],
  ["Grep", { pattern: "def pick", path: "src" }, "`Grep` for `def pick` in `src`"],
  ["TodoWrite", { todos: [{ content: "Fix it" }] }, "`TodoWrite`"],
])("a call of %s is named by what it acts on, and not by its JSON", (tool, given, named) => {
  const context = contextOf(miniSweAgent.read(toolRun([{ command: "ls" }])), 1, {
    round: null,
    stepLimit: 30,
  });
  Object.assign(context.turn.commands[0], { tool, shell: false, text: `${tool} ${JSON.stringify(given)}` });
  expect(draftOffline(context, ["edit"]).act).toBe(`Edit with ${named}.`);
});

test("after a refused reply, nothing is said to have run", () => {
  expect(draft(textRun([REFUSED_REPLY, SUBMIT]), 2).obs).toBe("The last reply was refused, so nothing ran.");
});

test("whatever the text, a draft keeps the three-part form", () => {
  const text = fc.string({
    unit: fc.constantFrom(
      "`",
      "``",
      "```",
      "[Obs]",
      "[Act",
      "]",
      "<|im_end|>",
      "\x1b[0m",
      "word",
      " ",
      ". ",
      "\n",
      "\0",
      "<think>",
    ),
  });
  fc.assert(
    fc.property(text, text, text, text, (task, thought, command, output) => {
      const run = toolRun([{ thought, command, output }, { thought, command, output }, SUBMIT], { task });
      expect([1, 2].flatMap((index) => protocolFindings(draft(run, index)))).toEqual([]);
    }),
    { seed: 2, numRuns: 1000 },
  );
});
