import { beforeEach, expect, test } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import { finish, giveRewrites, importRun, standIn } from "../../../tests/support/stages";
import { db } from "../../platform/db/client";
import { newRecipeSchema, saveRecipe } from "../../recipes/recipes";
import { startSpotCheck } from "../../review/spot-checks/start-spot-check";
import { countTurns } from "../../turns/count-turns";
import { getJob } from "../../workflows/jobs";
import { loadMeasurement, measurementSchema, startMeasurement } from "./measurement";

beforeEach(async () => {
  const id = await importRun(textRun(steps(31)));
  await giveRewrites(id, 30);
});

const measure = async (request: object) =>
  finish(
    await startMeasurement(measurementSchema.parse({ selection: {}, perKind: 2, ...request }), "command"),
  );

const stored = async () => [
  await countTurns(),
  ...(await Promise.all([db().rewrite, db().finding, db().judgement].map((table) => table.count()))),
];

/** Writes any flaw that it is asked for, and as a judge catches only those of the kind `empty`. */
async function modelFor(price?: object) {
  const server = await standIn(({ prompt }) => {
    const { rewrite, defect } = JSON.parse(prompt);
    if (defect) {
      const thought = `${rewrite.thought} ${defect.includes("fluent") ? "Onwards" : "Walls kill"}.`;
      return JSON.stringify({ ...rewrite, thought, flaw: "It is flawed." });
    }
    const defects = rewrite.thought.includes("Onwards") ? [{ kind: "superficial", quote: "Onwards" }] : [];
    return JSON.stringify({ claims: [{ quote: rewrite.obs, basis: "inference" }], defects });
  });
  const recipe = await saveRecipe(
    newRecipeSchema.parse({ name: "test", settings: { ...server.model, price } }),
  );
  return { requests: server.requests, writerId: recipe.id, judgeId: recipe.id };
}

test("with no model the copies are mechanical, the rules are measured, and nothing else is stored", async () => {
  const before = await stored();
  const jobId = await measure({});
  const { all, kinds } = await loadMeasurement();
  expect(await getJob(jobId)).toMatchObject({ outcome: "complete", done: all.copies });
  expect(all).toMatchObject({ mechanical: all.copies, rules: { of: all.copies }, judge: null });
  expect(kinds.filter(({ copies }) => copies === 2).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["empty", "invented"]),
  );
  expect(await stored()).toEqual(before);
});

test("a model writes the copies, the judge is measured by kind, and a spot check plants them", async () => {
  const [{ requests, ...recipes }, before] = [await modelFor(), await stored()];
  await measure({ ...recipes, perKind: 15 });
  const { all, kinds, authors } = await loadMeasurement();
  expect([all.mechanical, authors, requests.length]).toEqual([0, ["writer"], 2 * all.copies]);
  expect(kinds.map(({ copies }) => copies)).toEqual([6, 6, 6, 6, 6]);
  for (const { kind, copies, judge } of kinds) expect(judge?.count ?? 0).toBe(kind === "empty" ? copies : 0);
  expect(await stored()).toEqual(before);

  await startSpotCheck(
    { batch: { selection: {}, withFlagged: false }, tolerance: 0.5, allowedDefects: 0 },
    "ana",
  );
  expect(await db().spotCheckTurn.count({ where: { planted: { author: "writer" } } })).toBe(5);
});

test("at its cap it stops, and the copies that no model wrote are reported as mechanical", async () => {
  const { requests, ...recipes } = await modelFor({ input: 1, output: 1 });
  const jobId = await measure({ ...recipes, maxCost: 0 });
  const { all } = await loadMeasurement(jobId);
  expect([(await getJob(jobId)).outcome, requests, all.mechanical, all.judge]).toEqual([
    "cost-cap",
    [],
    all.copies,
    null,
  ]);
  const flaws = (await db().plantedDefect.findMany()).map(({ flaw }) => flaw);
  expect(flaws).toContain("");
  expect(all.copies).toBe(flaws.filter(Boolean).length);
});
