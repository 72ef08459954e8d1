import { expect, test } from "vitest";
import { GOOD_REPLY } from "../../../tests/support/model-server";
import { steps, SUBMIT, textRun } from "../../../tests/support/runs";
import {
  change,
  finish,
  giveRewrite,
  importRun,
  judge,
  rewrite,
  standIn,
} from "../../../tests/support/stages";
import { holdOut } from "../../curation/hold-outs/hold-out";
import { db } from "../../platform/db/client";
import { readMigrations } from "../../platform/db/migrate";
import { newRecipeSchema, saveRecipe } from "../../recipes/recipes";
import { loadHistory } from "../../review/history";
import { recordVerdict } from "../../review/verdicts/record-verdict";
import { estimateRewrite } from "../job/estimate";
import { rewriteRequestSchema } from "../job/rewrite-request";
import { loadPilot, startPilot } from "../pilot/pilot";

const recipe = (name: string, settings: object) => saveRecipe(newRecipeSchema.parse({ name, settings }));

test("a change makes a new version, and each rewrite records the one that wrote it", async () => {
  const id = await importRun(
    textRun([...steps(4).slice(0, 2), { command: "cat big", output: "x".repeat(9000) }, SUBMIT]),
  );
  const { model, requests } = await standIn();
  const tuned = { ...model, instructions: "Be terse.", historyTurns: 1, temperature: 0 };
  const saved = [await recipe("mine", model), await recipe("mine", model), await recipe("mine", tuned)];
  expect(saved.map(({ version }) => version)).toEqual([1, 1, 2]);

  await rewrite({ recipeId: saved[2]!.id, concurrency: 1 });
  const { body, prompt } = requests.at(-1)!;
  expect(body).toMatchObject({ temperature: 0, messages: [{ content: "Be terse." }, {}] });
  expect(body).not.toHaveProperty("top_p");
  expect(prompt.match(/<turn_\d_command>/g)).toEqual(["<turn_3_command>"]);
  expect((await loadHistory({ trajectoryId: id, turnIndex: 4 })).versions).toMatchObject([
    { call: { recipe: { name: "mine", version: 2 }, prompt, clipped: ["turn_3_result"], outputTokens: 100 } },
  ]);
});

test("a pilot tries two recipes on the same turns, replaces nothing, and sharpens the estimate", async () => {
  await importRun(textRun(steps(10)));
  await rewrite();
  const { model } = await standIn(({ body }) => (body.model === "good" ? GOOD_REPLY : "No."));
  const [good, bad] = [
    await recipe("good", { ...model, model: "good", price: { input: 2, output: 10 } }),
    await recipe("bad", model),
  ];
  const estimate = () => estimateRewrite(rewriteRequestSchema.parse({ selection: {}, recipeId: good.id }));
  expect(await estimate()).toMatchObject({ turns: 10, model: { measuredCalls: 0, outputTokens: 2000 } });

  const { turns } = await loadPilot(
    await finish(await startPilot({ selection: {}, recipeIds: [good.id, bad.id], size: 4 }, "command")),
  );
  expect(turns).toMatchObject(
    Array(4).fill({
      answers: [
        { text: { obs: "The model saw something." }, cost: 0.003 },
        { text: null, error: expect.stringContaining("not in") },
      ],
    }),
  );
  expect(await db().rewrite.count({ where: { origin: "model" } })).toBe(0);

  const { model: measured } = await estimate();
  expect(measured).toMatchObject({ measuredCalls: 4, outputTokens: 1000 });
  expect(measured!.cost).toBeCloseTo(0.03, 2);
});

test("a recipe's price is all that it spent for each usable rewrite, in pilots and in jobs", async () => {
  await importRun(textRun(steps(8)));
  const { model } = await standIn(({ prompt }) => (/turn [1256]\/30/.test(prompt) ? "No." : GOOD_REPLY));
  const settings = { ...model, price: { input: 2, output: 10 } };
  const [piloted, used] = [await recipe("piloted", settings), await recipe("used", settings)];
  const { recipes } = await loadPilot(
    await finish(await startPilot({ selection: {}, recipeIds: [piloted.id], size: 8 }, "command")),
  );
  // Each usable reply costs $0.003, and so does each of a failed turn's three.
  expect(recipes[0]!.totals).toMatchObject({
    tried: 8,
    usable: 4,
    perUsable: { cost: expect.closeTo(0.012, 6) },
  });

  await rewrite({ recipeId: used.id });
  for (const { id: recipeId } of [piloted, used]) {
    expect(await estimateRewrite(rewriteRequestSchema.parse({ selection: {}, recipeId }))).toMatchObject({
      turns: 4,
      model: { wastedTurns: 4, outputTokens: 1600, cost: expect.closeTo(4 * 0.012, 2) },
    });
  }
});

test("a pilot stored before waste was recorded gets it from its job's cost", async () => {
  await importRun(textRun(steps(4)));
  const { model } = await standIn(({ body, prompt }) =>
    body.model === "wasteful" && prompt.includes("turn 1/30") ? "No." : GOOD_REPLY,
  );
  const settings = { ...model, price: { input: 2, output: 10 } };
  const recipes = [await recipe("a", settings), await recipe("b", { ...settings, model: "wasteful" })];
  const recipeIds = recipes.map(({ id }) => id);
  const jobId = await finish(await startPilot({ selection: {}, recipeIds, size: 4 }, "command"));
  await db().wastedCall.deleteMany();

  const { sql } = readMigrations().find(({ sql }) => sql.includes('CREATE TABLE "WastedCall"'))!;
  await db().$executeRawUnsafe(sql.slice(sql.indexOf('INSERT INTO "WastedCall"')));
  expect((await loadPilot(jobId)).recipes.map(({ totals }) => totals.perUsable?.cost)).toEqual([
    expect.closeTo(0.003, 6),
    expect.closeTo(0.006, 6),
  ]);
});

test("a second click leads to the pilot that is already waiting", async () => {
  await importRun(textRun(steps(2)));
  const { id } = await recipe("mine", (await standIn()).model);
  const start = (size: number) => startPilot({ selection: {}, recipeIds: [id], size }, "worker");
  const first = await start(2);
  expect(await start(2)).toBe(first);
  expect(await start(1)).not.toBe(first);
});

test("regenerating passes on the review, and spares approvals, edits and bad actions", async () => {
  const id = await importRun(textRun(steps(6)));
  for (const turn of [1, 2, 3, 4, 5]) await giveRewrite(id, turn, `OLD-${turn}`);
  await giveRewrite(id, 6, "```");
  await recordVerdict(
    {
      requestId: crypto.randomUUID(),
      trajectoryId: id,
      turnIndex: 1,
      decision: "reject",
      reason: "ungrounded",
      note: "No such file.",
    },
    "ana",
  );
  await judge(id, 2, "hindsight");
  await judge(id, 3, "approve");
  await judge(id, 4, "bad-action");
  await change(
    { trajectoryId: id, turnIndex: 5 },
    { kind: "edit", replaces: 1, text: { obs: "a", thought: "b", act: "c" } },
  );
  const { model, requests } = await standIn();
  await rewrite({ model, turns: "unapproved", note: "Name the line.", concurrency: 1 });

  const [first, second, flagged, ...others] = requests.map(({ prompt }) => prompt);
  expect(first).toMatch(/OLD-1.*rejected it as ungrounded: No such file\..*Name the line\./s);
  expect(second, "text rejected as hindsight would leak the result").not.toContain("OLD-2");
  expect([flagged, others]).toEqual([expect.stringContaining("A check found: ```"), []]);

  await rewrite({ model, selection: { ids: [id] }, turns: 3 });
  expect((await loadHistory({ trajectoryId: id, turnIndex: 3 })).versions).toMatchObject([
    { verdicts: [{ decision: "approve" }] },
    { origin: "model", verdicts: [] },
  ]);
});

test("an estimate counts the turns of held-out runs that the job would take", async () => {
  await importRun(textRun(steps(2), { task: "Train on this." }));
  const trajectoryId = await importRun(textRun(steps(3), { task: "Evaluate on this." }));
  await holdOut({ trajectoryId, whole: "trajectory", heldOut: true }, "ana");
  const estimate = (request: object) =>
    estimateRewrite(rewriteRequestSchema.parse({ selection: {}, recipeId: null, ...request }));

  expect(await estimate({})).toMatchObject({ turns: 5, heldOutTurns: 3 });
  expect(await estimate({ limit: 3 })).toMatchObject({ turns: 3, heldOutTurns: 1 });
  expect(await estimate({ selection: { where: "-is:held-out" } })).toMatchObject({
    turns: 2,
    heldOutTurns: 0,
  });
});
