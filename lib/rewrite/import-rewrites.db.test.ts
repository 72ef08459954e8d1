import path from "node:path";
import { expect, test } from "vitest";
import { db } from "../platform/db/client";
import { folderWith } from "../testing/files";
import { steps, textRun } from "../testing/runs";
import { giveRewrite, importRun, judge } from "../testing/stages";
import { jsonLines } from "../testing/tree";
import { importRewrites } from "./import-rewrites";

test("rows are taken in order, however their trajectories and turns are mixed, and a bad one costs only itself", async () => {
  const [long, short] = [await importRun(textRun(steps(60))), await importRun(textRun(steps(3)))];
  await giveRewrite(short, 1);
  await judge(short, 1, "approve");
  const row = (trajectory: string, turn: number, obs = "First.", more = {}) => ({
    trajectory,
    turn,
    obs,
    thought: "So.",
    act: "Read.",
    ...more,
  });
  const rows = [
    row(short, 1),
    row(short, 1),
    row(short, 1, "Second."),
    row(short, 4),
    row(short, 2, "First.", { command: "rm part2.py" }),
    row("0".repeat(16), 1),
    row(short, 2, "First.", { command: "cat part2.py" }),
    ...Array.from({ length: 60 }, (_, at) => row(long, at + 1)),
    row(short, 3),
  ];
  const file = path.join(folderWith({ "rows.jsonl": jsonLines(rows) }), "rows.jsonl");

  expect(await importRewrites(file)).toEqual({
    imported: 64,
    duplicates: 1,
    displaced: 1,
    failed: [
      { line: 4, reason: expect.stringContaining("has no turn 4") },
      { line: 5, reason: "Its command differs from that of turn 2." },
      { line: 6, reason: expect.stringContaining("There is no trajectory") },
    ],
  });
  const versions = await db().rewrite.findMany({
    where: { trajectoryId: short, turnIndex: 1, origin: "imported" },
    orderBy: { version: "asc" },
  });
  expect(versions).toMatchObject([
    { version: 2, obs: "First." },
    { version: 3, obs: "Second." },
  ]);
  expect(await importRewrites(file)).toMatchObject({ imported: 0, duplicates: 65 });
});
