import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cliJson, startCli } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { keepOpen } from "@/tests/support/keep-open";
import { startModelServer } from "@/tests/support/model-server";
import { REFUSED_REPLY, steps, textRun } from "@/tests/support/runs";
import { jsonLines, parseLines } from "@/tests/support/tree";

test("the main job, with the fields that scripts rely on", async () => {
  const [home, out] = [folderWith(), folderWith()];
  const runs = folderWith({ "a.traj.json": textRun([REFUSED_REPLY, ...steps(3)]), "broken.json": "{" });
  const json = async (...args: string[]) => (await cliJson(home, ...args)).json;
  const server = await startModelServer();
  onTestFinished(server.close);

  expect(await cliJson(home, "import", runs, "--collection", "mine")).toMatchObject({
    status: 1,
    json: {
      imported: 1,
      duplicates: 0,
      turns: 4,
      tournaments: 0,
      failed: [{ file: path.join(runs, "broken.json"), reason: expect.any(String) }],
    },
  });
  const hold = await keepOpen(home);
  const listed = await json("list", "--collection", "mine", "--search", "part2.py");
  expect(listed).toMatchObject([
    { source: path.join(runs, "a.traj.json"), format: "mini-v1", model: "maker/teacher", turns: 4 },
  ]);
  const { id } = listed[0];

  expect(await json("rewrite", "--provider", "offline")).toEqual({
    rewritten: 3,
    failed: 0,
    skipped: 1,
    cost: 0,
  });
  const withModel = [
    "rewrite",
    "--provider",
    "openai",
    "--model",
    "m",
    "--base-url",
    server.baseUrl,
    "--teacher",
    "teacher",
    "--limit",
    "1",
  ];
  expect(await json(...withModel)).toEqual({ rewritten: 1, failed: 0, skipped: 3, cost: 0 });
  expect(server.requests[0]!.headers).not.toHaveProperty("authorization");

  const rows = [4, 1].map((turn) => ({
    trajectory: id,
    turn,
    obs: "Made elsewhere.",
    thought: "So.",
    act: "Submit.",
  }));
  const rewrites = path.join(folderWith({ "rewrites.jsonl": jsonLines(rows) }), "rewrites.jsonl");
  expect(await json("import-rewrites", rewrites)).toMatchObject({
    imported: 1,
    failed: [{ line: 2, reason: expect.stringContaining("ran no command") }],
  });

  expect(await json("reject", id, "--turn", "3", "--reason", "superficial")).toEqual({ verdicts: 1 });
  expect(await json("approve", id)).toEqual({ verdicts: 1, flagged: 1, skipped: 0 });
  expect(await json("approve", id, "--with-flagged")).toEqual({ verdicts: 1, flagged: 0, skipped: 0 });
  expect((await json("show", id)).turns).toMatchObject([
    { index: 1, observation: "Make the snake avoid walls.", commands: [], executed: false, rewrite: null },
    {
      index: 2,
      thought: "Look at part 1.",
      commands: ["cat part1.py"],
      executed: true,
      rewrite: {
        version: 2,
        status: "approved",
        // The stand-in model's words would fit any turn.
        findings: ["[Obs]", "[Thought]"].map((part) => ({
          check: "superficial",
          severity: "warning",
          message: expect.stringContaining(part),
        })),
      },
    },
    { index: 3, rewrite: { status: "rejected", origin: "offline" } },
    { index: 4, rewrite: { obs: "Made elsewhere.", status: "approved" } },
  ]);

  expect(await cliJson(home, "dataset", "create", "set", "--window", "2", "--stride", "2")).toMatchObject({
    json: { name: "set", version: 1, samples: 2 },
    stderr: expect.stringContaining("original words: 1 of 2. --skip-mixed"),
  });
  const { files } = await json("export", "set", "--out", out);
  expect(files).toEqual(
    ["README.md", "manifest.json", "train.jsonl", "validation.jsonl"].map((name) => path.join(out, name)),
  );
  expect(parseLines(readFileSync(files[2], "utf8")).map(({ meta }) => meta.turns)).toEqual([
    [1, 2],
    [3, 4],
  ]);

  expect((await json("export", "set", "--out", out)).files).toEqual(files);
  const project = folderWith({ "README.md": "mine" });
  expect(await json("export", "set", "--out", project)).toMatchObject({ error: { code: "conflict" } });
  expect(readFileSync(path.join(project, "README.md"), "utf8")).toBe("mine");

  await hold.release();
  expect(await cliJson(home, "show", "nothing")).toMatchObject({
    status: 1,
    json: { error: { code: "not-found" } },
  });
  expect(readdirSync(path.join(home, "run")), "the database has closed").toEqual([]);
});

test.each([
  [["frobnicate"], "unknown command"],
  [["rewrite"], "--provider"],
  [["rewrite", "--provider", "openai"], "needs --model"],
  [["reject", "id", "--turn", "1", "--reason", "ugly"], "superficial"],
  [["approve", "id", "--turn", "x"], "must be a number"],
  [["dataset", "create", "set", "--window", "2", "--stride", "3"], "larger than the window"],
])("%j is wrong usage", async (args, cause) => {
  expect(await cliJson(folderWith(), ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
    json: { error: { code: "invalid" } },
  });
});

test("--where narrows what a command does, and a mistake in it does nothing", async () => {
  const home = folderWith();
  await cliJson(home, "import", folderWith({ "a.json": textRun(steps(2)), "b.json": textRun(steps(3)) }));
  const hold = await keepOpen(home);
  const rewrite = ["rewrite", "--provider", "offline", "--where"];
  expect(await startCli(home, [...rewrite, "-risk:lop"]).ended).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/character 7.*Did you mean loop/),
  });
  expect((await cliJson(home, ...rewrite, "-turns:2")).json).toMatchObject({ rewritten: 3 });
  const listed = await cliJson(home, "list", "--where", "review:unwritten", "--where", "turns:>1");
  expect(listed.json).toMatchObject([{ name: "a" }]);
  expect(await startCli(home, ["list", "--json", "--where", "label.level:hard"]).ended).toMatchObject({
    status: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining('Hint: There is no label "level".'),
  });
  await hold.release();
});

test("a database that cannot be reached is explained in one line", async () => {
  const { status, stderr } = await startCli(folderWith(), ["list"], {
    DATABASE_URL: `postgresql://me:hunter2@localhost/db?host=${folderWith()}`,
  }).ended;
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^Could not connect to the database in DATABASE_URL: .*\n$/),
  ]);
  expect(stderr).not.toContain("hunter2");
});

test("a profile saved as UTF-16 is read", async () => {
  const profile = Buffer.from('\uFEFF{"name": "mine", "arenas": ["RobotRumble"]}\r\n', "utf16le");
  const file = path.join(folderWith({ "profile.json": profile }), "profile.json");
  expect(await cliJson(folderWith(), "rescore", "--profile", file)).toMatchObject({
    status: 0,
    json: { rescored: 0 },
  });
});
