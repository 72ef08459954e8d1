import { describe, expect, test } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import {
  finish,
  giveRewrite,
  importPaths,
  importTree,
  judge,
  trajectories,
} from "../../../tests/support/stages";
import { holdOut } from "../../curation/hold-outs/hold-out";
import { db } from "../../platform/db/client";
import { jobResult } from "../../platform/jobs/read-jobs";
import { listCollections } from "../../turns/count-turns";
import { renameCollection } from "../collections";
import { importJob, startImport } from "../start-import";
import { EXAMPLES, TOUR_RUNS, type ExampleName } from "./examples";
import { removeExample } from "./remove-example";

const [EXAMPLE, FIRST_RUN] = ["Example: BattleSnake", "6baa6a933480e590"];
const load = async (name: ExampleName = "battlesnake") =>
  finish(await startImport({ from: "example", name }, "command"));
const importOwnRun = (collection: string) => importTree({ "mine.traj.json": textRun(steps(2)) }, collection);

// Its rewrites name their trajectories by id, so this also fails if ids ever change.
test("the example loads through the ordinary importers, with work waiting, and only once", async () => {
  for (const imported of [12, 0]) {
    expect(await jobResult(importJob, await load())).toMatchObject({ imported, failed: [] });
    expect(await listCollections()).toMatchObject([
      { isExample: true, trajectories: 12, turns: 110, pending: 101, unwritten: 8 },
    ]);
  }
});

test("the checks find each flaw that was planted in it, and flag one sound rewrite", async () => {
  await load();
  const rows = await db().$queryRaw<{ found: string; severity: string }[]>`
    SELECT DISTINCT concat_ws(' ', player, round, "turnIndex", "check") AS found, severity
    FROM "Finding" JOIN "Trajectory" t ON t.id = "trajectoryId" ORDER BY 1`;
  expect(rows).toContainEqual({ found: "careful 3 6 lost-content", severity: "note" });
  expect(rows.filter(({ severity }) => severity === "warning").map(({ found }) => found)).toEqual([
    "careful 1 3 ungrounded",
    "careful 1 7 wrong-outcome",
    "careful 2 8 hindsight",
    "careful 3 3 superficial",
    "careless 1 4 act-mismatch",
    "careless 1 4 ungrounded",
    // The sound one.
    "careless 1 5 superficial",
    "careless 2 4 act-mismatch",
    "careless 2 8 wrong-outcome",
    "careless 3 6 ungrounded",
  ]);
});

test("untouched, even if renamed and loaded again, all of it goes without a question", async () => {
  await load();
  await renameCollection(EXAMPLE, "mine");
  await load();
  expect(await listCollections()).toMatchObject([{ name: "mine", trajectories: 12 }]);
  expect(await removeExample({ confirmed: false })).toBeNull();
  expect([await listCollections(), await trajectories(), await db().tournament.count()]).toEqual([[], [], 0]);
});

test.each([EXAMPLE, "renamed"])("the user's runs in its collection, named %s, stay there", async (name) => {
  await load();
  await renameCollection(EXAMPLE, name);
  await importOwnRun(name);
  expect(await removeExample({ confirmed: false })).toMatchObject({ trajectories: 12, kept: 1 });
  expect(await removeExample({ confirmed: true })).toBeNull();
  expect(await listCollections()).toMatchObject([{ name, isExample: false, trajectories: 1 }]);
  await expect(removeExample({ confirmed: true })).rejects.toThrow("removed already");
});

test("any work on it must be confirmed away", async () => {
  await load();
  const expectQuestion = async (counts = {}) => {
    expect(await removeExample({ confirmed: false })).toMatchObject({ trajectories: 12, ...counts });
    expect(await trajectories()).toHaveLength(12);
  };
  for (const whole of [false, true]) {
    await holdOut({ trajectoryId: FIRST_RUN, whole, heldOut: true }, "ana");
    await expectQuestion();
    await holdOut({ trajectoryId: FIRST_RUN, whole, heldOut: false }, "ana");
  }
  await judge(FIRST_RUN, 1, "approve");
  await expectQuestion({ verdicts: 1, rewrites: 0 });
  await db().verdict.deleteMany();
  await giveRewrite(FIRST_RUN, 2);
  await expectQuestion({ verdicts: 0, rewrites: 1 });
});

test("its runs are not taken unasked if the user imported them too, nor at all from another collection", async () => {
  await load();
  await importPaths(["examples/battlesnake"], EXAMPLE);
  expect(await removeExample({ confirmed: false })).toMatchObject({ trajectories: 12 });
  await importPaths(["examples/battlesnake"], "snakes");
  await removeExample({ confirmed: true });
  expect(await listCollections()).toMatchObject([{ name: "snakes", trajectories: 12 }]);
  expect(await db().tournament.count()).toBe(2);
});

test("loading it changes neither a collection of the user's that has its name, nor the user's turns", async () => {
  await importPaths(["examples/battlesnake"], EXAMPLE);
  await importOwnRun(EXAMPLE);
  await giveRewrite(FIRST_RUN, 1);
  await load();
  expect(await listCollections()).toMatchObject([
    { name: EXAMPLE, isExample: false, trajectories: 13, pending: 1 },
    { name: `${EXAMPLE} (2)`, isExample: true, trajectories: 12 },
  ]);
  expect(await db().rewrite.count()).toBe(1);
});

describe("the bug-fixing example", () => {
  test("has the outcomes and risks that its tour tells of", async () => {
    expect(await jobResult(importJob, await load("bug-fixes"))).toMatchObject({
      imported: 11,
      rewrites: 22,
      failed: [],
      warnings: [],
    });
    const rows = await trajectories();
    expect(rows.map(({ id }) => id).sort()).toEqual(EXAMPLES["bug-fixes"].trajectoryIds.toSorted());
    const task = "example__shelfmark-14";
    expect(Object.values(TOUR_RUNS).map((id) => rows.find((row) => row.id === id))).toMatchObject([
      { task, outcome: "resolved", risks: [] },
      { task, outcome: "resolved", risks: ["edited-tests"] },
      { task, outcome: "unresolved", risks: ["loop", "unfinished", "empty-patch"] },
    ]);
    expect(await trajectories({ outcome: "resolved" })).toHaveLength(7);
    expect(await trajectories({ where: "outcome:resolved -risk:edited-tests,looked-up-fix" })).toHaveLength(
      5,
    );
  });

  test("the checks flag three of its four flawed rewrites, and no other", async () => {
    await load("bug-fixes");
    const rows = await db().$queryRaw<{ found: string }[]>`
      SELECT DISTINCT concat_ws(' ', right(task, 2), "turnIndex", "check") AS found
      FROM "Finding" JOIN "Trajectory" t ON t.id = "trajectoryId" WHERE severity <> 'note' ORDER BY 1`;
    expect(rows.map(({ found }) => found)).toEqual([
      "11 6 ungrounded",
      "14 5 superficial",
      "17 4 wrong-outcome",
    ]);
  });

  test("keeps to its own collection, and is removed with the other, reports and all", async () => {
    for (const name of ["bug-fixes", "battlesnake"] as const) await load(name);
    await renameCollection("Example: bug fixes", "mine");
    await load("bug-fixes");
    expect(await listCollections()).toMatchObject([
      { name: "mine", trajectories: 11, pending: 22 },
      { name: EXAMPLE, trajectories: 12, pending: 101 },
    ]);
    expect(await db().outcomeReport.count()).toBe(3);
    expect(await removeExample({ confirmed: false })).toBeNull();
    expect([await listCollections(), await trajectories(), await db().outcomeReport.count()]).toEqual([
      [],
      [],
      0,
    ]);
    await load("bug-fixes");
    expect(await trajectories({ outcome: "resolved" })).toHaveLength(7);
  });
});
