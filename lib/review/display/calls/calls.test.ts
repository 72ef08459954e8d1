import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Command } from "../../../trajectory/model/turn";
import { viewCommands } from "../command-view";
import { readCall } from "./read-call";
import { splitShell } from "./split-shell";
import { summarizeCommand } from "./summarize-command";

const viewCommand = async (command: Command) => (await viewCommands([command]))[0]!;

function call(tool: string, given: object): Command {
  const json = JSON.stringify(given);
  return {
    tool,
    text: `${tool} ${json}`,
    shell: false,
    ran: true,
    form: { kind: "call", id: "1", arguments: json },
  };
}
const shell = (text: string): Command => ({
  tool: "bash",
  text,
  shell: true,
  ran: true,
  form: { kind: "block", block: text },
});
const action = (text: string): Command => ({ ...shell(text), tool: text.split(" ")[0] ?? "", shell: false });

const [OLD, NEW] = ["a = 1\nb = 2", "a = 1\nb = 3\nc = 4"];
const CODEX =
  "*** Begin Patch\n*** Update File: src/p.py\n@@\n a = 1\n-b = 2\n+b = 3\n+c = 4\n*** End Patch\n";

describe("one edit reads the same in every scaffold", () => {
  const path = "src/p.py";
  test.each(
    Object.entries({
      OpenHands: call("str_replace_editor", { command: "str_replace", path, old_str: OLD, new_str: NEW }),
      "SWE-agent": action(`str_replace_editor str_replace ${path} --old_str '${OLD}' --new_str '${NEW}'`),
      "Claude Code": call("Edit", { file_path: path, old_string: OLD, new_string: NEW }),
      MultiEdit: call("MultiEdit", { file_path: path, edits: [{ old_string: OLD, new_string: NEW }] }),
      Codex: call("apply_patch", { input: CODEX }),
      "Gemini CLI": call("replace", { file_path: path, old_string: OLD, new_string: NEW }),
      pi: call("edit", { path, oldText: OLD, newText: NEW }),
      OpenCode: call("edit", { filePath: path, oldString: OLD, newString: NEW }),
      Cline: call("replace_in_file", {
        path,
        diff: `------- SEARCH\n${OLD}\n=======\n${NEW}\n+++++++ REPLACE\n`,
      }),
      heredoc: shell(`apply_patch <<'EOF'\n${CODEX}EOF`),
    }),
  )("%s", async (_scaffold, command) => {
    expect(summarizeCommand(command)).toBe("p.py +2 −1");
    const { parts, rest } = await viewCommand(command);
    const lines = parts.flatMap((part) =>
      part.kind === "file" ? part.file.hunks.flatMap((hunk) => hunk.lines) : [],
    );
    const drawn = lines.map(
      ({ sign, tokens }) => sign + tokens.map(({ text, marked }) => (marked ? `[${text}]` : text)).join(""),
    );
    expect(drawn).toEqual([" a = 1", "-b = [2]", "+b = [3]", "+c = 4"]);
    expect(rest).toEqual([]);
  });
});

test.each<[Command, string]>([
  [shell("cd /testbed && source venv/bin/activate && \\\n  pytest -x"), "pytest -x"],
  [shell("cd /testbed"), "cd /testbed"],
  [shell("cat > /tmp/r.py <<'EOF'\na\nb\nEOF\npython /tmp/r.py"), "write r.py +2; python /tmp/r.py"],
  [shell("python - <<'PY'\nimport os\nprint(os.sep)\nPY"), "python: print(os.sep)"],
  [
    call("str_replace_editor", { command: "view", path: "/a/models.py", view_range: [10, 80] }),
    "view models.py:10-80",
  ],
  [action("str_replace_editor view a/models.py --view_range 10 -1"), "view models.py:10-end"],
  [call("Read", { file_path: "a/models.py", offset: 10, limit: 71 }), "view models.py:10-80"],
  [action("open a/models.py 293"), "view models.py:293"],
  [action("edit 4:5\nx = 1\nend_of_edit"), "edit +1"],
  [call("Grep", { pattern: "def f", path: "/a/src" }), "grep def f in src"],
  [
    call("update_plan", { plan: [{ step: "a", status: "completed" }, { step: "b" }] }),
    "to-do list, 1 of 2 done",
  ],
  [call("WebSearch", { query: "tmux keys" }), "WebSearch tmux keys"],
])("summary %#", (command, summary) => {
  expect(summarizeCommand(command)).toBe(summary);
});

describe("a drawing hides nothing", () => {
  test("an argument that it has no place for is listed", () => {
    const edit = call("Edit", { file_path: "a", old_string: "x", new_string: "y", replace_all: true });
    expect(readCall(edit).rest).toEqual([{ name: "replace_all", value: "true" }]);
    expect(readCall(action("edit 'x' 'y' True")).rest).toEqual([{ name: "replace_all", value: "True" }]);
    const elsewhere = { ...call("shell", { command: ["ls"], workdir: "/etc" }), text: "ls", shell: true };
    expect(readCall(elsewhere).rest).toEqual([{ name: "workdir", value: "/etc" }]);
  });

  test.each([
    "open a.py && rm -rf tests",
    "open a.py > b.py",
    "open a.py 1 2",
    "str_replace_editor view a.py; ls",
  ])("%s stays shell text", (text) => expect(readCall(action(text)).action).toEqual({ kind: "shell", text }));

  test("an unknown tool's nested text is not escaped", () => {
    expect(readCall(call("notify", { to: { body: 'say "hi"\nthen go' } })).rest).toEqual([
      { name: "to", value: 'body: |-\n  say "hi"\n  then go' },
    ]);
  });

  test("whatever the tool and the arguments, each value is shown", () => {
    const tools =
      "Edit MultiEdit patch apply_patch write read grep insert python TodoWrite replace_in_file x";
    const names =
      "path file_path old_str old_string new_str new_string text content code pattern input diff offset x";
    const subset = fc.subarray(names.split(" "));
    fc.assert(
      fc.property(fc.constantFrom(...tools.split(" ")), subset, subset, (tool, outer, inner) => {
        const values = (keys: string[], mark: string) =>
          Object.fromEntries(keys.map((key) => [key, `<${mark} ${key}>`]));
        const list = [values(inner, "inner")];
        const given = {
          ...values(outer, "outer"),
          ...(inner.length % 2 ? { edits: list } : { todos: list }),
        };
        const shown = JSON.stringify(readCall(call(tool, given)));
        for (const value of JSON.stringify(given).match(/<[^>]+>/g) ?? []) expect(shown).toContain(value);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("the pieces of shell text join to that text", () => {
    const line = fc.constantFrom(
      "cat > a.py <<'EOF'",
      "python - <<EOF",
      "EOF",
      "x = 1",
      "",
      'python -c "',
      '"',
      "--- a",
      "+++ b",
      "\r",
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        const text = lines.join("\n");
        expect(
          splitShell(text)
            .map((piece) => piece.text)
            .join(""),
        ).toBe(text);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test.each([
  ["cat <<'EOF' > a/b.ts\nlet a\nEOF", "typescript"],
  ["cat <<EOF | tee b.go\npackage b\nEOF", "go"],
  ["cd a && timeout 5 python3 - <<PY\npass\nPY", "python"],
  ['python -c "\nimport a\n"', "python"],
  ["cat > notes <<EOF\nhello\nEOF", null],
])("the code in %j is %s", (text, language) => {
  expect(splitShell(text)).toMatchObject([{ kind: "shell" }, { kind: "code", language }, { kind: "shell" }]);
});

test("text that nests without end is still drawn", async () => {
  for (const command of [action(`open ${"{ ".repeat(20_000)}`), shell(`${"( ".repeat(20_000)}\nls`)]) {
    expect((await viewCommand(command)).parts).toMatchObject([{ kind: "shell" }]);
    expect(summarizeCommand(command)).toHaveLength(120);
  }
});

test("a huge call is sent at a bounded size", async () => {
  const sizeOf = async (lines: number) =>
    JSON.stringify(await viewCommand(call("write", { path: "a.py", content: "\n".repeat(lines) }))).length;
  expect(await sizeOf(90_000)).toBeLessThan(700_000);
  expect(await sizeOf(5_000_000)).toBeLessThan(700_000);
});

test("a turn's commands are all shown, and coloured only up to one limit", async () => {
  const write = call("write", { path: "a.py", content: "return 1\n".repeat(700) });
  const views = (await viewCommands([write, write])).map(({ parts }) => JSON.stringify(parts));
  expect(views.map((view) => view.match(/return/g)?.length)).toEqual([700, 700]);
  expect(views.map((view) => view.includes("keyword"))).toEqual([true, false]);
});
