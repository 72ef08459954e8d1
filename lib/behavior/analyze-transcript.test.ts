import { describe, expect, test } from "vitest";
import { RISKS, TAGS } from "../trajectory/behavior-words";
import { plainMessage, type Command, type Message, type Transcript } from "../trajectory/turn";
import { analyzeTranscript } from "./analyze-transcript";
import { BUILT_IN_PROFILES, profileSchema } from "./profile";

const [battlesnake, generic] = [BUILT_IN_PROFILES[0]!, BUILT_IN_PROFILES[1]!];

interface Step {
  run: string | Command[];
  output?: string;
  code?: number;
  refused?: boolean;
  notice?: boolean;
}
type Given = string | Command | Step;

const shell = (text: string): Command => ({
  tool: "bash",
  text,
  shell: true,
  ran: true,
  form: { kind: "block", block: text },
});
const action = (text: string): Command => ({ ...shell(text), tool: text.split(/\s/)[0]!, shell: false });
const call = (tool: string, given: object): Command => action(`${tool} ${JSON.stringify(given)}`);

function transcriptOf(given: Given[], task = "Improve it."): Transcript {
  const steps = given.map((one): Step =>
    typeof one === "string" ? { run: one } : "run" in one ? one : { run: [one] },
  );
  const result = (step?: Step): Message[] =>
    step
      ? [plainMessage(step.output ?? "", { returnCode: step.code ?? null, notice: step.notice ?? false })]
      : [];
  const turns = steps.map(({ run, refused = false }, at) => ({
    index: at + 1,
    observation: result(steps[at - 1]),
    reply: "",
    reasoning: "",
    thought: "",
    commands: (typeof run === "string" ? [shell(run)] : run).map((command) => ({
      ...command,
      ran: !refused,
    })),
    refused,
  }));
  return { system: null, task, turns, closing: result(steps.at(-1)) };
}

const analyze = (steps: Given[], profile = battlesnake, task?: string) =>
  analyzeTranscript(transcriptOf(steps, task), profile);
const tagsOf = (...given: Parameters<typeof analyze>) =>
  analyze(...given)
    .map(({ tags }) => tags.join(" "))
    .join(", ");
const write = (file: string, text: string) => `cat > ${file} <<'EOF'\n${text}\nEOF`;

const SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";
const EDIT = "sed -i s/a/b/ main.py";
const PATCHER = `name = "main.py"\ntext = open(name).read()\nopen(name, "w").write(text.replace("a", "b"))`;
const FUNCTIONS = "def info():\n  pass\ndef move(state):\n  pass";
const START_UP = `if __name__ == "__main__":\n  run_server({})`;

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

describe("risks", () => {
  const failing = { run: "pytest", code: 1 };
  const syntax = "SyntaxError: invalid syntax";
  const notJson = "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)";

  test.each<[string, Given[], Given[]]>([
    ["overwrite", [write("main.py", `${FUNCTIONS}\n${START_UP}`)], [write("strategy.py", FUNCTIONS)]],
    [
      "overwrite",
      ["cat bot.py", "cp /tmp/x.py bot.py"],
      ["cp main.py /tmp/x.py", "cp /tmp/x.py main.py", "git show HEAD:main.py > main.py"],
    ],
    ["delete-to-end", ["sed -i '/^def pick/,$d' bot.py"], ["sed -i '$d' bot.py", "sed -n '9,$p' bot.py"]],
    ["large-deletion", ["sed -i 11,40d bot.py"], ["sed -i 12,40d bot.py"]],
    [
      "large-deletion",
      [call("Edit", { file_path: "bot.py", old_string: "x\n".repeat(40), new_string: "" })],
      [call("Edit", { file_path: "bot.py", old_string: "x\n".repeat(40), new_string: "y\n".repeat(35) })],
    ],
    [
      "lost-required",
      [write("main.py", FUNCTIONS)],
      [`${write("main.py", FUNCTIONS)}\ncat >> main.py <<'EOF'\n${START_UP}\nEOF`],
    ],
    [
      "lost-required",
      [write("main.py", `def info(): pass\n${START_UP}`)],
      [write("main.py", `from bot import info, move\n${START_UP}`)],
    ],
    ["lost-required", ["sed -i '50,$d' main.py"], ["sed -i '50,$d' bot.py"]],
    [
      "lost-required",
      [{ run: "cat main.py", output: "def end(state):" }, write("main.py", `${FUNCTIONS}\n${START_UP}`)],
      ["cat main.py", write("main.py", `${FUNCTIONS}\n${START_UP}`)],
    ],
    [
      "syntax-error",
      [{ run: "python main.py", output: syntax }],
      [
        { run: "cat errors.txt", output: syntax },
        { run: "pytest; cat a.py", output: "except SyntaxError:" },
      ],
    ],
    [
      "non-json-reply",
      [{ run: "python test_server.py", output: notJson }],
      [{ run: "python analyze.py", output: notJson }],
    ],
    ["unchecked-submit", ["pytest", EDIT, SUBMIT], [EDIT, "pytest", "echo x >> NOTES.md", SUBMIT]],
    ["failed-check-submit", [failing, SUBMIT], [failing, { run: "pytest", code: 0 }, SUBMIT]],
    [
      "failed-check-submit",
      [{ run: "pytest | tail", code: 0, output: "2 failed" }, SUBMIT],
      [{ run: "pytest | grep FAILED", code: 1 }, SUBMIT],
    ],
    [
      "failed-check-submit",
      [{ run: "pytest", output: "FAILED test_a" }, SUBMIT],
      [{ run: "timeout 2 python main.py", code: 124 }, SUBMIT],
    ],
    ["refused-reply", [{ run: "ls", refused: true }], ["ls"]],
    [
      "refused-reply",
      [{ run: "ls", output: "No tool call.", notice: true }, "ls"],
      [{ run: "ls", output: "No tool call." }, "ls"],
    ],
    ["refused-reply", [{ run: "ls", output: "No tool call.", notice: true }], [{ run: [] }]],
  ])("%s, case %#, is on the last turn, and not in its near miss", (risk, steps, nearMiss) => {
    const flagged = (given: Given[]) =>
      analyze(given).flatMap(({ risks }, at) => (risks.some((one) => one.risk === risk) ? at + 1 : []));
    expect(flagged(steps)).toEqual([steps.length]);
    expect(flagged(nearMiss)).toEqual([]);
  });

  test("evidence quotes the command", () => {
    expect(analyze([EDIT, SUBMIT])[1]!.risks).toEqual([
      { risk: "unchecked-submit", evidence: "No check followed `sed -i s/a/b/ main.py` in turn 1." },
    ]);
  });
});

describe("any text", () => {
  const PIECES = [
    ..."\"'`\\(){}[]<>|&;$#*=\n\0\ud800",
    ...`sed -i ,$d cat <<EOF EOF python -c -m bash cd git mv xargs find -exec main.py /tmp/a.sh for do done $( constructor open( ,'w') edit 1:1 Write`.split(
      " ",
    ),
    SUBMIT,
  ];

  test("gives tags and short evidence, and never throws", () => {
    let seed = 7;
    const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
    const text = () =>
      Array.from({ length: below(12) }, () => PIECES[below(PIECES.length)]).join(below(4) ? " " : "");
    const steps = Array.from({ length: 3000 }, () => ({
      run: [below(4) ? shell(text()) : action(text())],
      output: text(),
    }));
    for (const { tags, risks } of analyze(steps)) {
      expect(tags.length > 0 && tags.every((tag) => TAGS.includes(tag))).toBe(true);
      expect(risks.every(({ risk, evidence }) => RISKS.includes(risk) && evidence.length <= 220)).toBe(true);
    }
  });

  test.each(["(", "$(", "a|", "open(", "'''\\", "'\\", "a", " ", "1,", "/a;", "import "])(
    "made of %j repeated is quick",
    (piece) => {
      const long = piece.repeat(60_000 / piece.length);
      const started = performance.now();
      analyze([
        { run: long, output: long },
        `python - <<'EOF'\n${long}\nEOF`,
        `sed -i "${long}" main.py`,
        `cat "${long}"`,
        write("main.py", long),
      ]);
      expect(performance.now() - started).toBeLessThan(4000);
    },
  );
});
