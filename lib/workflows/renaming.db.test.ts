import { expect, test } from "vitest";
import { folderWith } from "../../tests/support/files";
import { steps, textRun } from "../../tests/support/runs";
import { finish, giveRewrites, importTree, newRewriteJob, trajectories } from "../../tests/support/stages";
import { deleteCollection, renameCollection } from "../import/collections";
import { importJob, startImport } from "../import/start-import";
import { db } from "../platform/db/client";
import { jobInput, jobResult, storedResult } from "../platform/jobs/read-jobs";
import { loadBookmark, saveBookmark } from "../review/queue/bookmark";
import { getSpotCheck } from "../review/spot-checks/read-spot-checks";
import { startSpotCheck } from "../review/spot-checks/start-spot-check";
import { rewriteJob } from "../rewrite/job/rewrite-request";
import { listViews, saveView } from "../trajectory/selection/saved-views";

const importTask = (task: string, collection: string, model?: string) =>
  importTree({ "run.traj.json": textRun(steps(task === "First." ? 21 : 4), { task, model }) }, collection);

/** Stores one of everything that can name a collection, and gives a way to read those names back. */
async function storeReferences(collection: string) {
  await importTask("First.", collection);
  const importId = (await db().job.findFirstOrThrow()).id;
  await importTask("First.", "copy");
  const selection = { collection };
  const [{ id }] = await trajectories(selection);
  const rewriteId = await finish(await newRewriteJob({ selection }));
  await giveRewrites(id, 20);
  await saveView({ name: "view", query: `?collection=${collection}&sort=cost` });
  await saveBookmark("ana", { selection, order: "trajectory" }, { trajectoryId: id, turnIndex: 1 });
  const batch = { selection, withFlagged: true };
  const spotCheckId = await startSpotCheck({ batch, tolerance: 0.5, allowedDefects: 0 }, "ana");
  return async () => [
    ...new Set([
      new URLSearchParams((await listViews())[0].query).get("collection"),
      (await loadBookmark("ana")).queue.selection.collection,
      (await getSpotCheck(spotCheckId)).batch.selection.collection,
      (await getSpotCheck(spotCheckId)).title,
      (await jobInput(rewriteJob, rewriteId)).selection.collection,
      (await jobResult(importJob, importId)).collection,
      (await storedResult(importId)).collection,
    ]),
  ];
}

test("what was stored follows a renamed collection, and not the one that takes its old name", async () => {
  const names = await storeReferences("old");
  expect(await names()).toEqual(["old"]);
  await renameCollection("old", "new & better");
  await importTask("Second.", "old");
  expect(await names()).toEqual(["new & better"]);
  expect((await listViews())[0].query).toBe("?collection=new+%26+better&sort=cost");
});

test("what was stored of a deleted collection selects nothing, whatever takes its name", async () => {
  const names = await storeReferences("old");
  await deleteCollection("old");
  await importTask("Second.", "old");
  await importTask("Third.", "old (deleted)");
  const [collection, ...others] = await names();
  expect(others).toEqual([]);
  expect(await trajectories({ collection })).toEqual([]);
});

test("a collection in a stored query follows a renaming, and is not mistaken for a later one", async () => {
  await importTask("First.", "old");
  await importTask("First.", "copy");
  const selection = { where: "collection:old,copy turns:>1" };
  const [{ id }] = await trajectories(selection);
  const rewriteId = await finish(await newRewriteJob({ selection }));
  await giveRewrites(id, 20);
  await saveView({ name: "view", query: `?${new URLSearchParams(selection)}`, replace: true });
  await saveView({ name: "with a mistake", query: '?where=collection:"old' });
  await saveBookmark("ana", { selection, order: "trajectory" }, { trajectoryId: id, turnIndex: 1 });
  const batch = { selection, withFlagged: true };
  const spotCheckId = await startSpotCheck({ batch, tolerance: 0.5, allowedDefects: 0 }, "ana");
  const queries = async () => [
    new URLSearchParams((await listViews())[0].query).get("where"),
    (await loadBookmark("ana")).queue.selection.where,
    (await getSpotCheck(spotCheckId)).batch.selection.where,
    (await jobInput(rewriteJob, rewriteId)).selection.where,
  ];

  await renameCollection("old", "new, better");
  expect(await queries()).toEqual(Array(4).fill('collection:"new, better",copy turns:>1'));
  await deleteCollection("copy");
  expect(await queries()).toEqual(Array(4).fill('collection:"new, better","copy (deleted)" turns:>1'));
});

test("a model's exact name wins over another's last segment", async () => {
  await importTask("First.", "both", "gpt-4o");
  await importTask("Second.", "both", "openai/gpt-4o");
  await importTask("Second.", "gateway", "openai/gpt-4o");
  const models = async (selection) => (await trajectories(selection)).map(({ model }) => model);
  expect(await models({ teacher: "gpt-4o" })).toEqual(["gpt-4o"]);
  expect(await models({ teacher: "gpt-4o", collection: "both" })).toEqual(["gpt-4o"]);
  expect(await models({ teacher: "openai/gpt-4o" })).toEqual(["openai/gpt-4o"]);
  expect(await models({ teacher: "gpt-4o", collection: "gateway" })).toEqual(["openai/gpt-4o"]);
});

test("an import that was queued before a rename goes into the renamed collection", async () => {
  await importTask("First.", "old");
  const paths = [folderWith({ "run.traj.json": textRun(steps(2)) })];
  const jobId = await startImport({ from: "paths", collection: "old", paths }, "command");
  await renameCollection("old", "new");
  expect(await jobResult(importJob, await finish(jobId))).toMatchObject({ collection: "new" });
  expect(await trajectories({ collection: "new" })).toHaveLength(2);
});
