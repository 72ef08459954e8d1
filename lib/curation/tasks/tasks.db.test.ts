import { beforeEach, describe, expect, test } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import { finish, importTree, trajectories } from "../../../tests/support/stages";
import { startUpgradeIfDue } from "../../import/upgrade/start-upgrade";
import { db } from "../../platform/db/client";
import type { Selection } from "../../trajectory/selection/selection";
import { listTasks, type TaskPageRequest } from "./list-tasks";
import { getTask } from "./read-task";
import { TASK_SORTS } from "./task-row";

const RUNS: [task: string | undefined, model: string, resolved?: boolean][] = [
  ["a__mixed-1", "big", true],
  ["A__Mixed-1", "small", false],
  ["a__mixed-1", "small"],
  ["b__hard-2", "big", false],
  ["b__hard-2", "small", false],
  ["c__easy-3", "big", true],
  [undefined, "big"],
];

beforeEach(async () => {
  const files = RUNS.map(([instance_id, model, resolved], at) => {
    const task = `<issue_description>\nFix ${instance_id?.toLowerCase() ?? "the login"}\nIt **breaks**.\n</issue_description>`;
    const turns = steps(at + 2).map((step, turn) =>
      turn > at ? step : { thought: `Run ${at}.`, command: `cat run${at}_${turn}.py` },
    );
    return [`run${at}.json`, { ...textRun(turns, { task, model }), instance_id, resolved }];
  });
  await importTree(Object.fromEntries(files));
});

const list = (request: Partial<TaskPageRequest> = {}, selection: Selection = {}) =>
  listTasks(selection, { sort: "runs", ...request });
const titles = async (...given: Parameters<typeof list>) =>
  (await list(...given)).rows.map(({ title }) => title.toLowerCase());

describe("the list of tasks", () => {
  test("counts outcomes by model, whatever the case of an id", async () => {
    const { rows, counts } = await list();
    expect(counts).toEqual({ all: 4, mixed: 1, "never-resolved": 1, "always-resolved": 1, "no-outcome": 1 });
    expect(rows[0]).toMatchObject({
      ...{ headline: "Fix a__mixed-1", runs: 3, resolved: 1, unresolved: 1, meanTurns: 3 },
      models: [
        { model: "small", runs: 2, resolved: 0, unresolved: 1 },
        { model: "big", runs: 1, resolved: 1, unresolved: 0 },
      ],
    });
    expect(rows[3]).toMatchObject({ task: expect.stringMatching(/^text-/), title: "Fix the login" });
  });

  test("counts only the selected runs, and no duplicate", async () => {
    expect(await titles({ show: "never-resolved" })).toEqual(["b__hard-2"]);
    expect(await titles({ show: "never-resolved" }, { where: "model:small" })).toEqual([
      "a__mixed-1",
      "b__hard-2",
    ]);
    expect((await list({}, { where: "command:run4_0" })).rows).toMatchObject([
      { task: "b__hard-2", runs: 1 },
    ]);
    const [first, second] = await trajectories();
    await db().trajectory.update({ where: { id: second.id }, data: { duplicateOf: first.id } });
    expect(await titles({ show: "mixed" })).toEqual([]);
  });

  test("puts tasks with no outcome last, whichever way the rate runs", async () => {
    const easiestFirst = ["c__easy-3", "a__mixed-1", "b__hard-2"];
    expect(await titles({ sort: "resolved" })).toEqual([...easiestFirst, "fix the login"]);
    expect(await titles({ sort: "resolved", order: "asc" })).toEqual([
      ...easiestFirst.toReversed(),
      "fix the login",
    ]);
  });

  test("pages both ways in every order, and says when its place is lost", async () => {
    for (const view of TASK_SORTS.flatMap((sort) =>
      (["asc", "desc"] as const).map((order) => ({ sort, order })),
    )) {
      const { rows } = await list(view);
      expect(await list({ ...view, size: 2, after: rows[0].id })).toMatchObject({
        rows: rows.slice(1, 3),
        hasNext: true,
      });
      expect(await list({ ...view, size: 2, after: rows[2].id })).toMatchObject({
        rows: [rows[3]],
        hasNext: false,
      });
      expect(await list({ ...view, size: 2, before: rows[3].id })).toMatchObject({
        rows: rows.slice(1, 3),
        hasPrevious: true,
      });
    }
    expect(await list({ after: 2 ** 30 })).toMatchObject({ rows: [], isAnchorGone: true });
  });
});

test("a task opens to its runs and its statement, without the scaffold's wrapping", async () => {
  const { runs, statement } = await getTask("A__MIXED-1");
  expect(runs.map(({ model }) => model)).toEqual(["big", "small", "small"]);
  expect(statement?.text.head).toBe("Fix a__mixed-1\nIt **breaks**.");
  await expect(getTask("a__*")).rejects.toThrow('There is no task "a__*".');
});

test("the upgrade titles stored trajectories, which keep their names", async () => {
  await db().$executeRaw`UPDATE "Trajectory" SET title = name, headline = NULL, "describedWith" = 0`;
  await finish((await startUpgradeIfDue())!);
  expect((await trajectories()).at(-1)).toMatchObject({
    name: "run6",
    title: "Fix the login",
    headline: "Fix the login",
  });
});
