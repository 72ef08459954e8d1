import { describe, expect, test } from "vitest";
import { evaluationRuns, tasksOf } from "../../../tests/support/evaluations";
import { DROPPED_REPLY, SUBMIT, toolRun } from "../../../tests/support/runs";
import { exportRows, importTree, trajectories } from "../../../tests/support/stages";
import { trainedRun } from "../../../tests/support/trained-run";
import { rememberForDatasets } from "../../curation/hold-outs/dataset-overlap";
import { holdOutTasks } from "../../curation/hold-outs/held-out-lists";
import { db, sql } from "../../platform/db/client";
import { mergeNames } from "../tournaments/model-names";
import { compareOnTasks } from "./compare-on-tasks";
import { measureRows } from "./describe-comparison";
import { makeNextRound, nextRoundName, planNextRound } from "./next-round";
import { baseOf, evaluationOf } from "./training-data";

async function evaluate(model: string, marks: string | Record<string, string>, collection = "runs") {
  const runs = evaluationRuns(
    model,
    typeof marks === "string" ? tasksOf("a__web", marks) : marks,
    collection,
  );
  await importTree(Object.fromEntries(runs.map((run, at) => [`run${at}.json`, run])), collection);
}

const compare = (more: object = {}) => compareOnTasks({ first: "student", second: "base", ...more });
const leftOut = async () =>
  (await compare()).unpaired.map(({ side, reason, runs }) => `${side} ${reason} ${runs}`);

describe("pairing", () => {
  test("counts from the first model's side, with held-out tasks, and lists regressions first", async () => {
    await evaluate("hosted_vllm/student", "+ + + + + + + + + - - +");
    await evaluate("base", "- - - - - - - - - + - +");
    await holdOutTasks("test", ["a__web-10"]);
    const comparison = await compare();
    expect(comparison).toMatchObject({
      tasks: 12,
      both: 1,
      gained: 9,
      regressed: 1,
      neither: 1,
      verdict: "better",
    });
    expect(comparison.p).toBeCloseTo(22 / 1024, 12);
    expect(comparison.difference).toBeCloseTo(8 / 12, 12);
    expect(comparison.reading).toMatch(
      /^student is better .* gained 9 tasks and regressed on 1 \(p = 0.021\)/,
    );
    expect(comparison.first).toMatchObject({
      costPerResolved: 0.3,
      turnsPerResolved: 2.4,
      uncheckedSubmits: 12,
    });
    expect(comparison.pairs[0]).toMatchObject({ task: "a__web-10", cell: "regressed", heldOut: true });
    expect(await compare({ first: "base", second: "student" })).toMatchObject({
      gained: 1,
      regressed: 9,
      verdict: "worse",
    });

    const few = await compare({ where: "task:a__web-1,a__web-2" });
    expect(few).toMatchObject({ tasks: 2, gained: 2, p: 0.5, verdict: "too-few" });
    expect(few.reading).toMatch(/^Too few tasks/);
    expect((await compare({ where: "outcome:resolved" })).warnings).toEqual([
      expect.stringContaining("by how they went"),
    ]);
  });

  test("a task counts once however often it was run, and opens on runs that differ", async () => {
    await evaluate("student", "++++++++ +- +-- --");
    await evaluate("base", "-------- -+ ++- -");
    const comparison = await compare();
    expect(comparison).toMatchObject({
      tasks: 4,
      gained: 1,
      both: 1,
      regressed: 1,
      neither: 1,
      verdict: "too-few",
    });
    expect(comparison.difference).toBeCloseTo((1 - 1 / 3) / 4, 12);
    const { first, second } = comparison.pairs[0]!;
    const outcomes = [first, second].map(async ({ id }) => (await trajectories({ ids: [id] }))[0]?.outcome);
    expect(await Promise.all(outcomes)).toEqual(["unresolved", "resolved"]);
  });

  test("says why each other run is left out", async () => {
    await evaluate("student", { ...tasksOf("a__web", "++ ! ? +"), "A__Case-1": "+" });
    await evaluate("base", { ...tasksOf("a__web", "- + +"), "a__case-1": "-" });
    const [kept, copy] = await trajectories({ where: "model:student task:a__web-1" });
    await db().trajectory.update({ where: { id: copy!.id }, data: { duplicateOf: kept!.id } });
    expect(await leftOut()).toEqual([
      "first duplicate 1",
      "first harness-error 1",
      "first no-outcome 1",
      "first not-tried 1",
      "second other-unscored 2",
    ]);
    expect(await compare()).toMatchObject({
      tasks: 2,
      gained: 2,
      withUnscoredAsFailed: { tasks: 4, regressed: 2 },
    });
  });

  test("a win that rests on leaving out errors says so", async () => {
    await evaluate("student", "+ + + + + + + ! ! ! ?");
    await evaluate("base", "- - - - - - - + + + +");
    expect((await compare()).reading).toMatch(/is better .* does not hold if errors/);
  });

  test("refused replies are a share of all replies, those that were dropped included", async () => {
    const dropped = [DROPPED_REPLY, DROPPED_REPLY, DROPPED_REPLY];
    const run = (task: string, steps: Parameters<typeof toolRun>[0]) => ({
      ...toolRun(steps, { model: "student", task: `Fix ${task}` }),
      ...{ instance_id: task, resolved: false },
    });
    await importTree({
      "some.json": run("a__web-1", [{ command: "ls" }, ...dropped, SUBMIT]),
      "only.json": run("a__web-2", dropped),
    });
    await evaluate("base", "+ +");
    expect(measureRows(await compare())).toContainEqual([
      "Refused replies",
      "6 of 8 replies",
      "0 of 4 replies",
    ]);
  });

  test("a filter that leaves one side no run is blamed, and not a missing report", async () => {
    await evaluate("student", "+ ?", "after");
    await evaluate("base", "- -", "before");
    expect((await compare({ where: "collection:after" })).reading).toBe(
      "There is no run of base to compare. Widen the filter.",
    );
  });
});

describe("naming a side", () => {
  test("takes one model's several names, and lists the known ones for any other", async () => {
    await evaluate("openai/student", "+");
    await evaluate("hosted_vllm/student", { "a__web-2": "+" });
    await evaluate("qwen3:8b", { "a__web-3": "+" });
    await evaluate("base", "- - -");
    expect(await compare()).toMatchObject({
      tasks: 2,
      warnings: [expect.stringContaining("as one model’s")],
    });
    const exact = await compare({ first: "openai/student" });
    expect(exact).toMatchObject({
      tasks: 1,
      warnings: [expect.stringContaining("model:openai/student,hosted_vllm/student")],
    });
    expect(await compare({ first: "qwen3:8b" })).toMatchObject({ tasks: 1 });
    await mergeNames({ name: "qwen3:8b", into: "student" });
    expect(await compare()).toMatchObject({ tasks: 3 });
    await expect(compare({ second: "bsae" })).rejects.toThrow(
      "Did you mean base? The models are: base, hosted_vllm/student,",
    );
  });

  test("one model is compared with itself only by queries", async () => {
    await evaluate("student", "- +", "before");
    await evaluate("student", "+ +", "after");
    await expect(compare({ second: "student" })).rejects.toThrow("give each side as a query");
    expect(await compare({ first: "collection:after", second: "collection:before" })).toMatchObject({
      gained: 1,
      both: 1,
    });
    await expect(compare({ first: "collection:afterr" })).rejects.toThrow("There is no collection");
  });
});

test("tasks and repositories in the student's dataset are found, even once the teacher's runs are deleted", async () => {
  await evaluate("teacher", "+ +", "lessons");
  const { dataset } = await exportRows({ preset: "vanilla" });
  const runId = await trainedRun(dataset.id);
  const first = `hosted_vllm/filmroom-${runId}`;
  await evaluate(first, { ...tasksOf("a__web", "+ + +"), "b__cli-1": "-" });
  await evaluate("elsewhere", "+ + +");
  await evaluate("hosted_vllm/maker/blue", { ...tasksOf("a__web", "- - -"), "b__cli-1": "+" });
  await rememberForDatasets(db(), sql`t.model = 'teacher'`);
  await db().trajectory.deleteMany({ where: { model: "teacher" } });

  const second = await baseOf(first);
  const comparison = await compare({ first, second });
  expect(comparison).toMatchObject({
    ...{ tasks: 4, gained: 3, withoutSeenTasks: { tasks: 2, gained: 1 } },
    withoutSeenRepositories: { tasks: 1, regressed: 1 },
    warnings: [
      expect.stringMatching(/^2 of 4 .* "set, version 1"/),
      expect.stringMatching(/^1 of 4 .* repository/),
    ],
  });
  expect(comparison.reading).toMatch(/^This reading leaves out the 2 tasks in the dataset\. .* only 2 of 2/);
  expect(await compare({ first: second, second: first })).toMatchObject({ withoutSeenTasks: { tasks: 2 } });
  expect(await evaluationOf(runId)).toEqual({ model: `filmroom-${runId}`, tasks: 4, resolved: 3 });

  expect(await compare({ first: "elsewhere", second })).toMatchObject({
    datasets: [],
    withoutSeenTasks: null,
  });
  expect(await compare({ first: "elsewhere", second, dataset: "set" })).toMatchObject({
    withoutSeenTasks: { tasks: 1 },
  });
});

describe("the next round", () => {
  const make = (more: object = {}) => makeNextRound({ first: "student", name: "round-2", ...more });

  test("has the teacher's resolved runs on failed tasks, however the others are held out", async () => {
    await evaluate("student", "- +- - - + ! -");
    await evaluate("teacher", "+ + + + + + -", "lessons");
    await evaluate("base", "+");
    await holdOutTasks("test", ["a__web-3"]);
    await db().trajectory.updateMany({
      where: { model: "student", task: "a__web-4" },
      data: { heldOut: true },
    });
    const { parts } = await make();
    expect(parts[0]?.funnel).toMatchObject({
      from: "the runs of teacher on the 3 training tasks that student failed",
      total: 3,
    });
    const kept = await trajectories({ collection: "round-2" });
    expect(kept.map(({ title, model }) => `${model} ${title}`).sort()).toEqual([
      "teacher a__web-1",
      "teacher a__web-2",
    ]);
    await expect(make()).rejects.toThrow("There is already a collection");
    expect(await make({ name: await nextRoundName(), teacher: "base" })).toMatchObject({
      name: "round-3",
      trajectories: 1,
    });
  });

  test("says why it would be empty, and makes nothing", async () => {
    await evaluate("student", "- +");
    await expect(planNextRound({ first: "student", where: "task:a__web-2" })).rejects.toThrow(
      "has no unresolved run",
    );
    await expect(make()).rejects.toThrow("No other model has a resolved run of the 1 training task");
    await evaluate("teacher", "-");
    await expect(make({ teacher: "teacher" })).rejects.toThrow('the step "outcome:resolved" drops the last');
    await db().trajectory.updateMany({ where: { model: "teacher" }, data: { heldOut: true } });
    await expect(make()).rejects.toThrow(/is held out, .* Run it on training tasks too/);
    expect(await db().collection.count({ where: { name: "round-2" } })).toBe(0);
  });

  test("names a missing report, or the filter, where that is the cause", async () => {
    await evaluate("student", "- - ?");
    await holdOutTasks("test", ["a__web-1"]);
    await expect(make({ where: "task:a__web-3" })).rejects.toThrow("report of its 1 run with no outcome");
    await expect(make({ where: "is:held-out" })).rejects.toThrow("Clear the filter");
  });
});
