import { expect, test } from "vitest";
import { db } from "../platform/db/client";
import { jobResult } from "../platform/jobs/read-jobs";
import { finish } from "../testing/stages";
import { listCollections } from "../trajectory/count-turns";
import { importJob, startImport } from "./start-import";

// Its rewrites name their trajectories by id, so this also fails if ids ever change.
test("the example loads through the ordinary importers, with work waiting, and only once", async () => {
  for (const imported of [12, 0]) {
    expect(
      await jobResult(importJob, await finish(await startImport({ from: "example" }, "command"))),
    ).toMatchObject({ imported, failed: [] });
    expect(await listCollections()).toMatchObject([
      { isExample: true, trajectories: 12, turns: 110, pending: 101, unwritten: 8 },
    ]);
  }
});

test("the checks find each flaw that was planted in it, and flag one sound rewrite", async () => {
  await finish(await startImport({ from: "example" }, "command"));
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
