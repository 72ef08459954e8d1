import { expect, test } from "vitest";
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
