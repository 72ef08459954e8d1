import { expect, test } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import { exportRows, importTree, trajectories } from "../../../tests/support/stages";
import { deleteCollection } from "../../import/collections";
import { db } from "../../platform/db/client";
import { showTrajectory } from "../../workflows/published/trajectory";
import { applyBulkAction } from "../bulk/apply-bulk-action";
import { overlapOf } from "./dataset-overlap";
import { describeHeldOutTasks } from "./describe-list";
import {
  holdOutRepositories,
  holdOutTasks,
  listHoldOuts,
  releaseRepositories,
  releaseTasks,
} from "./held-out-lists";

const [SHOP, CART, BLOG] = ["Acme__Shop-1", "Acme__Shop-2", "acme__blog-3"] as const;

async function importTasks(tasks: string[], collection = "runs"): Promise<string[]> {
  const runs = tasks.map((task) => [
    `${task}.traj.json`,
    { ...textRun(steps(2), { task }), instance_id: task },
  ]);
  await importTree(Object.fromEntries(runs), collection);
  return (await trajectories({ collection })).map(({ id }) => id);
}

const heldTasks = async (where = "is:held-out") =>
  (await trajectories({ where })).map(({ task }) => task).sort();

test("a list covers later imports in filters, datasets and published JSON, until every list is released", async () => {
  expect(await holdOutTasks("verified", [SHOP.toUpperCase(), SHOP, "absent-9"])).toEqual({
    ...{ name: "verified", tasks: 2, added: 2, matchedTasks: 0, trajectories: 0 },
    unmatched: ["absent-9", SHOP.toLowerCase()],
  });
  const [shop] = await importTasks([SHOP]);
  await importTasks([CART, BLOG], "more");
  expect(describeHeldOutTasks(await holdOutTasks("verified", [SHOP]))).toContain(
    "No stored trajectory has the task absent-9.",
  );
  expect(await holdOutTasks("My lite", [SHOP, CART])).toMatchObject({ matchedTasks: 2, trajectories: 2 });

  expect([await heldTasks(), await heldTasks("held-out:verified")]).toEqual([[SHOP, CART], [SHOP]]);
  expect(await showTrajectory(shop!)).toMatchObject({ heldOut: true });
  const rows = JSON.stringify((await exportRows({ target: "original" })).rows);
  expect([SHOP, CART, BLOG].map((task) => rows.includes(task))).toEqual([false, false, true]);
  const release = { selection: {}, change: { kind: "release" } } as const;
  expect(await applyBulkAction(release, "ana")).toMatchObject({ changed: 0, stillHeldOut: 2 });

  expect(await releaseTasks("My lite")).toBe(2);
  expect(await heldTasks()).toEqual([SHOP]);
  await expect(releaseTasks("My lite")).rejects.toThrow("Choose from: verified");
  await releaseTasks("verified", [SHOP]);
  expect(await listHoldOuts()).toMatchObject({ trajectories: 0, lists: [{ name: "verified", tasks: 1 }] });
});

test("a repository is held out however it is spelt", async () => {
  await importTasks([SHOP, CART, BLOG]);
  const spellings = [
    "ACME/shop",
    "https://github.com/acme/shop.git",
    "github.com/acme/shop/pull/3",
    "acme__shop",
  ];
  expect(await holdOutRepositories(spellings)).toEqual([{ name: "acme/shop", trajectories: 2 }]);
  expect(await heldTasks()).toEqual([SHOP, CART]);
  await expect(holdOutRepositories(["acme/blog", "shop"])).rejects.toThrow('"shop" is not a repository');
  await releaseRepositories(["acme/shop"]);
  expect(await heldTasks()).toEqual([]);
});

test("a trajectory is held out with any copy of its run", async () => {
  const [original, ...copies] = await importTasks([SHOP, CART, BLOG]);
  await db().trajectory.updateMany({ where: { id: { in: copies } }, data: { duplicateOf: original } });
  await db().trajectory.update({ where: { id: copies[0] }, data: { heldOut: true } });
  expect(await heldTasks()).toHaveLength(3);
});

test("a frozen dataset tells of a later hold-out, even once its trajectories are deleted", async () => {
  await importTasks([SHOP, CART, BLOG]);
  const { id } = (await exportRows({ target: "original" })).dataset;
  expect(await overlapOf(id)).toBeUndefined();
  await holdOutTasks("verified", [SHOP]);
  expect((await overlapOf(id))?.warning).toContain("trains on 1 held-out trajectory");
  expect(await overlapOf((await exportRows({ target: "original" })).dataset.id)).toBeUndefined();

  await deleteCollection("runs");
  await holdOutRepositories(["acme/blog"]);
  expect(await overlapOf(id)).toMatchObject({ trajectories: 2 });
  await releaseTasks("verified");
  expect(await overlapOf(id)).toMatchObject({ trajectories: 1 });
});
