import { expect, test } from "vitest";
import { soundThought, steps, textRun } from "../../../tests/support/runs";
import {
  exportRows,
  finish,
  giveRewrite,
  importRun,
  judge as giveVerdict,
  rewrite,
  standIn,
} from "../../../tests/support/stages";
import { provenanceOf } from "../../datasets/freeze/provenance";
import { db } from "../../platform/db/client";
import { newRecipeSchema, saveRecipe } from "../../recipes/recipes";
import { loadHistory } from "../../review/history";
import { loadQueueView } from "../../review/queue/queue-view";
import { countTurns } from "../../turns/count-turns";
import { getJob } from "../../workflows/jobs";
import { estimateRewrite } from "../job/estimate";
import { countOutcomes, listFailing } from "../job/repair-outcomes";
import { rewriteRequestSchema } from "../job/rewrite-request";
import { loadPilot, startPilot } from "../pilot/pilot";

const PRICE = { input: 1, output: 10 };
const SOUND = "No fault was seen so far";
const reply = (obs: string) => `[Obs] ${obs}.\n[Thought] ${soundThought(1)}\n[Act] Take the next step.`;

/** The writer gives `texts` in order. The judge passes `SOUND`, and finds `kind` in any other. */
async function setUp(texts: string[], kind = "ungrounded", turns = 1) {
  const trajectoryId = await importRun(textRun(steps(turns)));
  const writer = await standIn(() => reply(texts.shift() ?? SOUND));
  const judge = await standIn(({ prompt }) => {
    const quote = JSON.parse(prompt).rewrite.obs;
    const defects = quote.startsWith(SOUND) ? [] : [{ kind, quote, why: `Nothing shows: ${quote}` }];
    return kind === "garbled" || quote === "Garble."
      ? "Hmm."
      : JSON.stringify({ claims: [{ quote, basis: "inference" }], defects });
  });
  const { id: judgeId } = await saveRecipe(
    newRecipeSchema.parse({
      name: "judge",
      kind: "judge",
      settings: { ...judge.model, price: { input: 2, output: 20 } },
    }),
  );
  const run = (request = {}) => rewrite({ model: writer.model, price: PRICE, judgeId, ...request });
  const history = async () => (await loadHistory({ trajectoryId, turnIndex: 1 })).versions;
  return { trajectoryId, writer, judge, judgeId, run, history };
}

test("a faulted rewrite is written again with the findings, every attempt is kept, and nothing is approved", async () => {
  const { writer, run, history } = await setUp(["The suite passed"]);
  expect(await getJob(await run())).toMatchObject({ done: 1, cost: expect.closeTo(0.012) });
  expect(writer.requests[1].prompt).toMatch(
    /It said:\n\[Obs\] The suite passed[^]*Nothing shows: The suite passed/,
  );
  expect(await history()).toMatchObject([
    {
      obs: "The suite passed.",
      findings: expect.arrayContaining([expect.objectContaining({ check: "judge" })]),
      call: { cost: 0.002 },
    },
    { obs: `${SOUND}.`, findings: [], call: { cost: 0.002 } },
  ]);
  expect(await countTurns()).toMatchObject({ pending: 1, flagged: 0, approved: 0 });
});

test("what still fails after the last repair reaches a person, flagged", async () => {
  const { writer, judge, run, history } = await setUp(["All is well", "All is good", "All is fine"]);
  await run({ repair: 1 });
  expect([writer.requests.length, judge.requests.length, (await history()).length]).toEqual([2, 2, 2]);
  expect(await countTurns()).toMatchObject({ flagged: 1 });
});

test("text that knew the result is not passed to its repair", async () => {
  const { writer, run } = await setUp(["The file holds the cause"], "hindsight");
  await run();
  expect(writer.requests[1].prompt).toContain("knows a result before the command has run");
  expect(writer.requests[1].prompt).not.toContain("holds the cause");
});

test("a rewrite whose judge gives no usable answer is kept, and does not count as passed", async () => {
  const { run } = await setUp([], "garbled");
  await run();
  expect([(await countTurns()).pending, await db().judgement.findMany()]).toMatchObject([
    1,
    [{ passed: null }],
  ]);
});

test("a repair that the judge does not confirm stays flagged", async () => {
  await (await setUp(["All is well", "Garble"])).run();
  expect([await db().rewrite.count(), (await countTurns()).flagged]).toEqual([2, 1]);
});

test("a job that stops at its cap before the judge leaves its paid reply to the next job", async () => {
  const { writer, judge, run } = await setUp([]);
  await run({ maxCost: 0.06 });
  expect([writer.requests.length, judge.requests.length, (await countTurns()).pending]).toEqual([1, 0, 0]);
  await run();
  expect([writer.requests.length, judge.requests.length, (await countTurns()).pending]).toEqual([1, 1, 1]);
});

test("a pilot is judged, faulted turns first, and the estimate counts the judge and the repairs that it leads to", async () => {
  const { writer, judgeId, run } = await setUp([SOUND, SOUND, "All is well"], "ungrounded", 4);
  const { id: recipeId } = await saveRecipe(
    newRecipeSchema.parse({ name: "test", settings: { ...writer.model, price: PRICE } }),
  );
  const { turns } = await loadPilot(
    await finish(await startPilot({ selection: {}, recipeIds: [recipeId], judgeId, size: 4 }, "command")),
  );
  expect(turns.map(({ answers }) => answers[0]!.judgePassed).sort()).toEqual([false, true, true, true]);
  expect(turns[0].answers[0]!.findings).not.toEqual([]);

  await run({ limit: 1 });
  const estimate = async (request: object) =>
    (await estimateRewrite(rewriteRequestSchema.parse({ selection: {}, recipeId, ...request }))).model!;
  const [plain, judged, repaired] = [
    await estimate({}),
    await estimate({ judgeId, repair: 0 }),
    await estimate({ judgeId }),
  ];
  expect(judged.cost! - plain.cost!).toBeCloseTo(3 * 0.004);
  expect(repaired.cost).toBeGreaterThan(judged.cost!);
  expect(repaired.judge!.cost! + repaired.repairs!.cost! + plain.cost!).toBeCloseTo(repaired.cost!);
});

test("a job counts how its turns ended, and lists those that still fail", async () => {
  const texts = [SOUND, "All is well", SOUND, "All is good", "All is fine"];
  const { run } = await setUp(texts, "ungrounded", 3);
  const jobId = await run({ repair: 1, concurrency: 1 });
  expect(await countOutcomes(jobId)).toEqual({ passed: 1, repaired: 1, failing: 1, unanswered: 0 });
  expect(await listFailing(jobId)).toMatchObject([{ turnIndex: 3 }]);
});

test("a judge's silence is counted apart, and a job with no judge has no outcomes", async () => {
  const { run } = await setUp([], "garbled", 2);
  expect(await countOutcomes(await run({ limit: 1 }))).toMatchObject({ passed: 0, unanswered: 1 });
  expect(await countOutcomes(await run({ judgeId: undefined }))).toBeNull();
});

test("a reviewer is told that the judge passed a rewrite, unless the queue is blind", async () => {
  const { trajectoryId, run } = await setUp([]);
  await run();
  const shownIn = async (order: "worst" | "second") =>
    (await loadQueueView({ trajectoryId, turnIndex: 1 }, { selection: {}, order })).rewrite!.judgePassed;
  expect([await shownIn("worst"), await shownIn("second")]).toEqual([true, null]);
});

test("a dataset says what the judge had made of its unread turns when it was frozen", async () => {
  const { trajectoryId, run } = await setUp([SOUND, "All is well"], "ungrounded", 5);
  await run({ repair: 0, concurrency: 1, limit: 4 });
  await giveRewrite(trajectoryId, 5);
  await giveVerdict(trajectoryId, 1, "approve");
  const { dataset, manifest, card } = await exportRows({ include: "all" });
  const unread = { unreadJudgePassed: 2, unreadJudgeFaulted: 1, unreadRulesOnly: 1 };
  expect(manifest.counts).toMatchObject({ approvedOneByOne: 1, unreviewed: 4, ...unread });
  expect(card).toMatch(/not read one by one +\| 4 .*\n.*passed by the judge +\| 2/);
  expect(card).not.toContain("dismissed");
  await db().finding.updateMany({ where: { check: "judge" }, data: { dismissedBy: "ana" } });
  expect((await exportRows({ include: "all" })).card).toMatch(/a finding that was dismissed +\| 1/);

  await db().judgement.deleteMany();
  expect((await provenanceOf(dataset.id)).approvals).toMatchObject(unread);
  await db().datasetTurn.updateMany({ data: { judgeStatus: null } });
  expect((await provenanceOf(dataset.id)).approvals).not.toHaveProperty("unreadRulesOnly");
  expect((await exportRows({ target: "original", include: "all" })).card).not.toContain("the judge");
});

test("a judge cannot write, and a name keeps its kind", async () => {
  const { writer, judgeId } = await setUp([]);
  await expect(rewrite({ recipeId: judgeId })).rejects.toThrow("is a judge");
  await expect(saveRecipe(newRecipeSchema.parse({ name: "judge", settings: writer.model }))).rejects.toThrow(
    "another name",
  );
});
