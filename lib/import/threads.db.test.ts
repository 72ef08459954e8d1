// An import of more than a megabyte is read on threads, which run the built code.
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { folderWith } from "../../tests/support/files";
import { steps, textRun, toolRun } from "../../tests/support/runs";
import { importPaths, importTree, trajectories } from "../../tests/support/stages";
import { jsonLines } from "../../tests/support/tree";
import { db } from "../platform/db/client";
import { deleteCollection } from "./collections";

const json = (value: unknown) => Buffer.from(JSON.stringify(value));

const long = (task: string, turns = 3) =>
  textRun([...steps(turns).slice(0, -1), { command: "cat big.log", output: "a line\n".repeat(15_000) }], {
    task,
  });
const ENOUGH = Array.from({ length: 10 }, (_, at) => long(`Long ${at}.`));

const unfinished = (turns: number) => ({
  messages: textRun(steps(6).slice(0, turns), { task: "Grows." }).messages,
});
const RUNS = [
  toolRun([{ command: "env", output: `nul \0, half \uD83D\nKEY=ghp_${"aB3x".repeat(9)}` }, ...steps(4)]),
  unfinished(3),
  { ...textRun(steps(2), { task: "With a column." }), difficulty: "hard" },
  unfinished(5),
  unfinished(2),
  ENOUGH[0],
];

const stored = () =>
  db().trajectory.findMany({
    orderBy: { position: "asc" },
    omit: { position: true, importedAt: true, turnsChangedAt: true, name: true, title: true, source: true },
    include: {
      text: true,
      turns: { orderBy: { index: "asc" }, include: { state: true, behavior: true } },
      marks: { orderBy: { mark: "asc" } },
      sources: { orderBy: { contentHash: "asc" }, omit: { path: true } },
    },
  });

test("threads store what one thread does, in the order of the file", async () => {
  for (const run of [...ENOUGH, ...RUNS]) await importTree({ "run.json": run });
  const expected = await stored();
  await deleteCollection("runs");
  expect(await stored()).toEqual([]);

  const report = await importTree({ "runs.jsonl": jsonLines([...ENOUGH, ...RUNS]) });
  expect(report).toMatchObject({ imported: 13, earlierParts: 2, duplicates: 1, withSecrets: 1, failed: [] });
  expect(await stored()).toEqual(expected);
});

test("problems are reported in the order of their lines, whichever thread found them", async () => {
  const damaged = { trajectory_format: "mini-swe-agent-1", messages: [{ role: 7 }] };
  const rows = `${jsonLines([...ENOUGH, damaged])}{"cut": \n${jsonLines([damaged, long("Last.")])}`;
  const { imported, failed } = await importTree({ "runs.jsonl": rows });
  expect(imported).toBe(11);
  expect(failed.map(({ reason }) => reason.split(":")[0])).toEqual(["Line 11", "Line 12", "Line 13"]);
});

test("a run in an archive is read while the files beside it are still there", async () => {
  const run = {
    schema_version: "ATIF-v1.4",
    steps: [
      { step_id: 1, source: "user", message: "Fix it." },
      { step_id: 2, source: "agent", message: "Done." },
    ],
  };
  const archive = zipSync({
    "a.jsonl": Buffer.from(jsonLines(ENOUGH)),
    "trial/agent/trajectory.json": json(run),
    "trial/verifier/reward.txt": Buffer.from("1"),
  });
  await importTree({ "runs.zip": Buffer.from(archive) });
  expect((await trajectories()).at(-1)).toMatchObject({ format: "atif", outcome: "resolved" });
});

test("two imports of the same runs, in opposite orders, store each once and put it in both collections", async () => {
  const runs = [
    ...ENOUGH,
    ...Array.from({ length: 40 }, (_, at) => textRun(steps(2), { task: `Short ${at}.` })),
  ];
  const [one, other] = await Promise.all([
    importPaths([folderWith({ "runs.jsonl": jsonLines(runs) })], "one"),
    importPaths([folderWith({ "runs.jsonl": jsonLines(runs.toReversed()) })], "other"),
  ]);
  expect([one.imported + other.imported, one.duplicates + other.duplicates]).toEqual([50, 50]);
  for (const collection of ["one", "other"]) expect(await trajectories({ collection })).toHaveLength(50);
});
