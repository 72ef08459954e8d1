import { describe, expect, test } from "vitest";
import {
  action,
  analyze,
  battlesnake,
  call,
  EDIT,
  generic,
  PATCHER,
  SUBMIT,
  tagsOf,
  transcriptOf,
  write,
  type Given,
} from "../../tests/support/behavior";
import { analyzeTranscript } from "./analyze-transcript";
import { profileSchema } from "./profile";

describe("one command", () => {
  test.each([
    [`${EDIT} && python -m py_compile main.py`, "edit check"],
    [`(cd /workspace; timeout 5 env A=1 bash -c '${EDIT}; pytest -q') | tail -3`, "edit check"],
    ["cat main.py | grep x | sort | head -3", "read"],
    ["cat <<< x | tee -a main.py", "edit"],
    ["echo x > main.py; echo y >> main.py", "edit edit"],
    ["{ head -3 main.py; echo x; } > /tmp/next.py && mv /tmp/next.py main.py", "scratch scratch edit"],
    [`python - <<'EOF'\n${PATCHER}\nimport py_compile\npy_compile.compile(name)\nEOF`, "edit check"],
    [`python - <<'EOF'\n${PATCHER}\nprint("patched")\nEOF`, "edit"],
    ["echo '{}' > work_report.json", "scratch"],
    ["jq . raw.json > tidy.json", "scratch"],
    ["act -j test", "check"],
    [`python -c "exec('print(1)', {})"`, "other"],
    ["echo NANO_SWE_AGENT_FINAL_OUTPUT", "submit"],
    ["python3 -m http.server 8000", "check"],
    ["cp main.py main.py.bak", "scratch"],
    ["cp main.py.bak main.py", "edit"],
    ["patch -p1 < change.diff", "edit"],
    ["git -C /workspace apply change.diff", "edit"],
    ["git apply --check change.diff", "other"],
    ["git checkout -- main.py", "edit"],
    ["git checkout -b faster", "other"],
    ["git stash; pytest; git stash pop", "edit check edit"],
    ["perl -pi -e 's/a/b/' main.py", "edit"],
    ["printf '1d\\nw\\n' | ed -s main.py", "edit"],
    ["find . -name '*.py' -exec sed -i s/a/b/ {} +", "edit"],
    ["grep -rl old . | xargs sed -i s/old/new/", "read edit"],
    ["find . -name '*.pyc' -delete", "scratch"],
    ["for f in /tmp/a.py /tmp/b.py; do sed -i s/a/b/ $f; done", "scratch"],
    [`python - <<'EOF'\n${PATCHER}\nEOF`, "edit"],
    [`cat <<'EOF' | python3.11\n${PATCHER}\nEOF`, "edit"],
    [`python -c "from pathlib import Path; Path('main.py').write_text('')"`, "edit"],
    [`node -e "require('fs').writeFileSync('bot.js', '')"`, "edit"],
    [`python -c "print(open('main.py').read())"`, "read"],
    [`python -c "import main"`, "check"],
    [`python -c "import ast; ast.parse(open('main.py').read())"`, "check"],
    [`python -c "print(1 + 1)"`, "other"],
    [`python -c "import json; print(json.load(open('/logs/rounds/1/results.json')))"`, "analyze"],
    ["cd /logs/rounds && ls", "read-logs"],
    [write("NOTES.md", "Run pytest."), "scratch"],
    [write("test_bot.py", "import main"), "scratch"],
    [write("strategy.py", "DEPTH = 2"), "edit"],
    [`echo "tests pass: pytest"`, "other"],
    ["grep pytest setup.cfg", "read"],
    ["pip install pytest && pytest --version", "other"],
    ["pytest > /tmp/out.txt 2>&1", "check"],
    ["pytest | tee run.log", "check"],
    [`${SUBMIT} && git diff`, "submit read"],
    [write("NOTES.md", SUBMIT), "scratch"],
    [`${SUBMIT} >> NOTES.md`, "scratch"],
    ["grep COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT NOTES.md", "read"],
    [`sed -i 's/a/b/ main.py`, "other"],
  ])("%j is %s", (command, tags) => expect(tagsOf([command])).toBe(tags));

  test.each([
    "./tests/runtests.py forms",
    "bin/test core",
    "python manage.py test",
    "tox -e py",
    "npm test",
    "npm run build",
    "npx tsc",
    "go vet ./...",
    "cargo test",
    "make -j4",
    "gcc bot.c",
    "./mvnw -q verify",
    "ruff check .",
    "conda run -n dev pytest",
    "uv run --with pytest pytest",
    "sudo -u bot nohup python main.py &",
    "bash -n go.sh",
    "node --check bot.js",
    "curl -s localhost:8000",
    "./game/battlesnake play -W 11",
  ])("%s is a check", (command) => expect(tagsOf([command])).toBe("check"));

  test.each(["npm install jest", "make clean", "python setup.py develop", "git commit -m 'Run pytest'"])(
    "%s is no check",
    (command) => expect(tagsOf([command])).toBe("other"),
  );
});

describe("across turns", () => {
  test.each<[string, Given[], string]>([
    [
      "the edit is a patch script's run",
      [write("swap.py", PATCHER), "python swap.py", "rm swap.py"],
      "scratch, edit, scratch",
    ],
    [
      "a shell script is what it holds",
      [write("/tmp/go.sh", `${EDIT}\npytest`), "bash /tmp/go.sh"],
      "scratch, edit check",
    ],
    [
      "a reproduction is a check",
      [write("repro.py", "import main"), "sed -i s/a/b/ repro.py", "python repro.py"],
      "scratch, scratch, check",
    ],
    [
      "a script on the logs analyses",
      [write("/tmp/s.py", "open('/logs/rounds/0/sim_1.jsonl')"), "python /tmp/s.py"],
      "scratch, analyze",
    ],
    [
      "a script that only prints checks nothing",
      [write("test_it.py", "print('fine')"), "python test_it.py"],
      "scratch, other",
    ],
    [
      "code that a script carries is not run",
      [write("/tmp/s.py", `import main\nx = '''\n${PATCHER}\n'''`), "python /tmp/s.py"],
      "scratch, check",
    ],
    [
      "a script that calls itself ends",
      [write("/tmp/s.sh", "sh /tmp/s.sh; sh /tmp/s.sh"), "sh /tmp/s.sh"],
      "scratch, other",
    ],
    ["the folder is remembered", ["cd /tmp", EDIT, "cd /workspace", EDIT], "other, scratch, other, edit"],
    ["a subshell's folder is not", [`(cd /tmp); ${EDIT}`], "edit"],
    ["what did not run has no tag", [{ run: EDIT, refused: true }], ""],
    [
      "SWE-agent edits the open file",
      [
        "create repro.py",
        "edit 1:1\nimport main\nend_of_edit",
        "open main.py",
        "edit 2:2\nx = 1",
        "str_replace_editor view /workspace/main.py",
        "submit",
      ].map(action),
      "scratch, scratch, read, edit, read, submit",
    ],
    [
      "its actions may be Python calls",
      ['open(path="main.py")', 'edit(start_line=1, end_line=1, text="x")', "submit()"],
      "read, edit, submit",
    ],
  ])("%s", (_, steps, tags) => expect(tagsOf(steps)).toBe(tags));

  test("mini-swe-agent starts each command in the project's root", () => {
    expect(tagsOf(["cd /tmp", EDIT], battlesnake, `Finish with ${SUBMIT}.`)).toBe("other, edit");
  });

  test("a new file beside a project's packages is scratch only when the task is a fix", () => {
    const steps = [write("shapes.py", "x = 1"), write("geo/shapes.py", "x = 1")];
    expect(tagsOf(steps, generic, "Resolve the following issue.")).toBe("scratch, edit");
    expect(tagsOf(steps, generic)).toBe("edit, edit");
  });

  test("a user's profile says what the product is and what checks it", () => {
    const profile = profileSchema.parse({
      name: "docs",
      product: ["guide/**/*.md"],
      scratch: ["*.gen.js"],
      checks: ["vale", "task *:lint"],
    });
    const steps = [
      "echo x >> guide/a.md",
      "echo x > src/a.gen.js",
      "vale guide",
      "valet up",
      "task docs:lint",
    ];
    expect(tagsOf(steps, profile)).toBe("edit, scratch, check, other, check");
  });
});

test.each<[string, object, string]>([
  ["str_replace_editor", { command: "str_replace", path: "/workspace/main.py" }, "edit"],
  ["str_replace_editor", { command: "create", path: "/workspace/test_a.py" }, "scratch"],
  ["str_replace_editor", { command: "view", path: "/logs/rounds" }, "read-logs"],
  ["Edit", { file_path: "main.py" }, "edit"],
  ["MultiEdit", { file_path: "main.py", edits: 3 }, "edit"],
  ["Write", { file_path: "NOTES.md" }, "scratch"],
  ["Read", { file_path: "main.py" }, "read"],
  ["Grep", { pattern: "x" }, "read"],
  ["apply_patch", { input: "*** Begin Patch\n*** Update File: main.py\n-a\n+b" }, "edit"],
  ["apply_patch", { input: "*** Begin Patch\n*** Add File: tests/a.py\n+b" }, "scratch"],
  ["execute_ipython_cell", { code: "!pytest" }, "check"],
  ["execute_ipython_cell", { code: PATCHER }, "edit"],
  ["finish", {}, "submit"],
  ["mark_task_complete", {}, "submit"],
  ["think", { thought: "pytest" }, "other"],
])("%s %j is %s", (tool, given, tags) => expect(tagsOf([call(tool, given)])).toBe(tags));

test.each([
  ["ls /logs/rounds; cat /logs/rounds/1/results.json", "A"],
  ["cat /logs/edits/changes_r1.json", "B"],
  ["head -5 /logs/rounds/1/sim_12.jsonl", "C"],
  ["grep -n 'def move' main.py", "D"],
  ["grep -n hunger main.py", ""],
  ["python test_bot.py", "E"],
  ["python analyze_losses.py", "F"],
])("%s is in category %j", (command, categories) =>
  expect(analyze([command])[0]!.categories.join("")).toBe(categories),
);

test("a turn's files are those that it edited, or failing that ran or read", () => {
  const turns = analyze([
    "cat a.py; sed -i s/a/b/ /workspace/main.py",
    "cat a.py; python b.py",
    "cat ./a.py",
  ]);
  expect(turns.map(({ files }) => files)).toEqual([["main.py"], ["b.py"], ["a.py"]]);
});

describe("product or scratch", () => {
  test.each([
    ["checkout.py", "check_out.py"],
    ["editor.js", "editMain.js"],
    ["issues.py", "issue12.py"],
    ["fixtures/a.py", "fix/a.py"],
    ["reprocess.py", "reproduce.py"],
  ])("%s is the product, and %s is not", (product, scratch) =>
    expect(tagsOf([write(product, "x = 1"), write(scratch, "x = 1")], generic)).toBe("edit, scratch"),
  );

  test.each<[Given, Given]>([
    [write("main.py", "import os, opponent_model as m"), write("main.py", "# import opponent_model")],
    [write("bot.py", "from opponent_model import guess"), write("test_bot.py", "import opponent_model")],
    ["sed -i '1i import opponent_model' main.py", "sed -i '1i import opponent' main.py"],
    [
      { run: "cat -n main.py", output: "  1\timport opponent_model" },
      { run: "cat main.py test_a.py", output: "import opponent_model" },
    ],
  ])("an import makes a file the product, case %#", (imports, nearMiss) => {
    const model = write("opponent_model.py", "x = 1");
    expect(tagsOf([model, imports, model])).toMatch(/^scratch, .*, edit$/);
    expect(tagsOf([imports, model])).toMatch(/, edit$/);
    expect(tagsOf([model, nearMiss, model])).toMatch(/, scratch$/);
  });

  test.each([
    ["python -m py_compile analyze_logs.py", "python -m py_compile analyze_logs.py main.py"],
    ["python -m py_compile main.py.bak", "python -m pytest test_bot.py"],
    ["ruff check test_bot.py", "ruff check src test_bot.py"],
    ["node --check /tmp/a.js", "node --test /tmp/a.js"],
    [
      `python -c "import ast; ast.parse(open('main_old.py').read())"`,
      `python -c "import ast; ast.parse(open('bot.py').read())"`,
    ],
  ])("%s is no check, but %s is", (scratch, check) => expect(tagsOf([scratch, check])).toBe("other, check"));
});

describe("a file has one path", () => {
  test("in pi, whose every command starts in the project's root", () => {
    const run = { ...transcriptOf(["cd app && make", "cd app && make", EDIT]), format: "pi" };
    expect(analyzeTranscript(run, generic).at(-1)?.files).toEqual(["main.py"]);
  });

  test("in a project at /workspace/repo", () => {
    const turns = analyze([EDIT, `cd /workspace/repo && ${EDIT}`], generic);
    expect(turns.map(({ files }) => files)).toEqual([["main.py"], ["main.py"]]);
  });
});
