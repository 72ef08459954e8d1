import fc from "fast-check";
import { expect, test } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import { importTree, trajectories } from "../../../tests/support/stages";
import { deleteCollection } from "../../import/collections";
import { db } from "../../platform/db/client";
import type { Selection } from "../../trajectory/selection/selection";
import { miscountedTrajectories } from "../../turns/change-turns";
import { countTurns } from "../../turns/count-turns";
import { setLabels } from "../labels/write-labels";
import { applyBulkAction } from "./apply-bulk-action";
import type { BulkChange } from "./bulk-change";
import { listBulkActions, undoBulkAction } from "./history";
import { saveTickedRows } from "./ticked-rows";

async function threeRuns(): Promise<[string, string, string]> {
  const runs = ["a", "b", "c"].map((task) => [`${task}.traj.json`, textRun(steps(2), { task })]);
  await importTree(Object.fromEntries(runs), "runs");
  return (await trajectories({})).map(({ id }) => id) as [string, string, string];
}

const act = (change: BulkChange, selection: Selection = {}, by = "ana") =>
  applyBulkAction({ selection, change }, by);
const label = (value: string | number | null): BulkChange => ({ kind: "label", name: "level", value });
const levels = async () => (await trajectories({})).map(({ labels }) => labels.level);
const everything = () => db().trajectory.findMany({ include: { collections: true }, orderBy: { id: "asc" } });

test("undoing any actions, in any order, leads back to the start", async () => {
  const ids = await threeRuns();
  await act(label("a\0b"), { ids: [ids[0]] });
  await act({ kind: "exclude", reason: "It cheated." }, { ids: [ids[1]] }, "bo");
  const start = await everything();
  const change = fc.constantFrom<BulkChange>(
    ...[label("hard"), label(3), label(null)],
    ...(["exclude", "include", "hold-out", "release"] as const).map((kind) => ({ kind })),
    { kind: "note", note: "Odd." },
    { kind: "note", note: null },
    { kind: "add-to-collection", collection: "picked" },
  );
  const step = fc.record({ change, ids: fc.subarray(ids, { minLength: 1 }), undoneAt: fc.nat() });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 9 }), async (planned) => {
      const done = [];
      for (const { change, ids, undoneAt } of planned)
        done.push({ ...(await act(change, { ids })), undoneAt });
      for (const { id } of done.sort((one, other) => one.undoneAt - other.undoneAt)) await undoBulkAction(id);
      expect(await everything()).toEqual(start);
    }),
    { seed: 22, numRuns: 15 },
  );
});

test("undo leaves what was set again later, even to the same value, and works once", async () => {
  const [, same, other] = await threeRuns();
  const { id } = await act(label("hard"));
  expect(await act(label("hard"), { ids: [same] }, "bo")).toMatchObject({ matched: 1, changed: 0 });
  await db().$transaction((tx) => setLabels(tx, [other], { level: "easy" }));
  await act({ kind: "label", name: "seen", value: true }, {}, "bo");

  expect(await undoBulkAction(id)).toEqual({ restored: 1, kept: 2 });
  expect(await levels()).toEqual([undefined, "hard", "easy"]);
  await expect(undoBulkAction(id)).rejects.toThrow("undone already");
});

test("excluding keeps an earlier reason and the counters, and including leaves duplicates", async () => {
  const [first, second, copy] = await threeRuns();
  const { unwritten } = await countTurns();
  await act({ kind: "exclude", reason: "A copy." }, { ids: [copy] }, "bo");
  await db().trajectory.update({ where: { id: copy }, data: { duplicateOf: first } });

  expect(await act({ kind: "exclude" })).toMatchObject({ matched: 3, changed: 2 });
  expect((await trajectories({})).map(({ excludedBy }) => excludedBy)).toEqual(["ana", "ana", "bo"]);
  expect((await countTurns()).unwritten).toBe(0);
  const ticked = await saveTickedRows([first, second, copy]);
  expect(await act({ kind: "include" }, { ticked })).toMatchObject({ changed: 2, stillExcluded: 1 });
  expect(await act({ kind: "include" }, { ids: [copy] })).toMatchObject({ changed: 1, stillExcluded: 0 });
  expect([(await countTurns()).unwritten, await miscountedTrajectories()]).toEqual([unwritten, []]);
});

test("undo removes a collection that it made, but leaves no trajectory without one", async () => {
  const [first] = await threeRuns();
  const add = () => act({ kind: "add-to-collection", collection: "picked" }, { ids: [first] });
  await undoBulkAction((await add()).id);
  expect(await db().collection.count({ where: { name: "picked" } })).toBe(0);

  const { id } = await add();
  await deleteCollection("runs");
  expect(await undoBulkAction(id)).toEqual({ restored: 0, kept: 1 });
  expect(await trajectories({ collection: "picked" })).toHaveLength(1);
});

test("a query that matches nothing changes nothing, and is no fault", async () => {
  await threeRuns();
  expect(await act(label("hard"), { where: "model:absent" })).toMatchObject({ matched: 0, changed: 0 });
  expect(await levels()).toEqual(Array(3).fill(undefined));
});

test("holding out nothing is refused, since a typo would leave evaluation tasks in the data", async () => {
  await threeRuns();
  await expect(act({ kind: "hold-out" }, { where: "label.split:test" })).rejects.toThrow(
    "nothing was held out",
  );
});

test("a refused action changes and logs nothing, and the log holds no secret", async () => {
  const [first, , last] = await threeRuns();
  const full = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`label${at}`, at]));
  await db().$transaction((tx) => setLabels(tx, [last], full));
  await expect(act(label("hard"))).rejects.toThrow("at most 100 labels");
  await expect(act(label("hard"), { ids: [first, "absent"] })).rejects.toThrow('no trajectory "absent"');
  await expect(act(label("hard"), { ids: [] })).rejects.toThrow("No trajectory matches");
  expect([await levels(), await listBulkActions({ limit: 5 })]).toEqual([Array(3).fill(undefined), []]);

  const { title } = await act(label(`ghp_${"aB3dE5fG7hJ9".repeat(3)}`), { ids: [first] });
  expect([title, (await db().bulkChange.findFirst())?.after]).toEqual([
    "Label level = [MASKED_SECRET]",
    "[MASKED_SECRET]",
  ]);
});
