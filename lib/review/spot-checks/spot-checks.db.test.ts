import { randomUUID } from "node:crypto";
import { beforeEach, expect, test } from "vitest";
import { SOUND } from "../../../tests/support/checks";
import { steps, textRun } from "../../../tests/support/runs";
import {
  change,
  exportRows,
  finish,
  giveRewrite,
  giveRewrites,
  importRun,
  judge,
  OPEN_QUEUE,
  rewrite,
  standIn,
} from "../../../tests/support/stages";
import { compareTurns } from "../../datasets/compare-datasets";
import { freezeDataset } from "../../datasets/freeze/freeze-dataset";
import { datasetSettingsSchema } from "../../datasets/settings";
import { deleteCollection } from "../../import/collections";
import { db } from "../../platform/db/client";
import { changeTurns } from "../../turns/change-turns";
import { countTurns } from "../../turns/count-turns";
import { getJob } from "../../workflows/jobs";
import { diffThought } from "../compare/word-diff";
import { advanceQueue, advanceSchema } from "../queue/advance-queue";
import { loadQueueView, requireNotReadingBlind } from "../queue/queue-view";
import { undoLastAnswer } from "../verdicts/apply-change";
import { giveBulkVerdict } from "../verdicts/bulk-verdict";
import { addVerdict } from "../verdicts/record-verdict";
import { endSpotCheck } from "./end-spot-check";
import {
  countAudited,
  getSpotCheck,
  listBulkApprovals,
  listDefects,
  listHolders,
  listPlanted,
} from "./read-spot-checks";
import { causeOfFailure, caveats, resultText } from "./result";
import { previewSpotCheck, startSpotCheck } from "./start-spot-check";

const PROPOSAL = { batch: { selection: {}, withFlagged: false }, tolerance: 0.5 };

let id: string;
beforeEach(async () => {
  id = await importRun(textRun(steps(34)));
  await giveRewrites(id, 31);
  await judge(id, 31, "approve");
  await giveRewrite(id, 32, "It scored 512.");
  await rewrite();
});

async function start(proposal = PROPOSAL) {
  const spotCheck = await startSpotCheck({ ...proposal, allowedDefects: 0 }, "ana");
  const queue = { ...OPEN_QUEUE, spotCheck };
  const queueUpdate = () => advanceQueue(advanceSchema.parse({ queue, at: null, count: 30 }), "ana");
  const answer = (turn, reason?, options = {}) =>
    change(
      turn,
      {
        kind: "verdict",
        version: turn.version,
        verdict: reason ? { decision: "reject", reason } : { decision: "approve" },
      },
      { queue, ...options },
    );
  const rows = await db().spotCheckTurn.findMany({
    where: { spotCheckId: spotCheck, draw: { not: null } },
    orderBy: { draw: "asc" },
  });
  const [real, planted] = [rows.filter((row) => !row.plantedKind), rows.filter((row) => row.plantedKind)];
  return {
    spotCheck,
    real,
    planted,
    /** Approves the real turns and rejects the planted ones. */
    async answerRightly(turns = rows) {
      for (const turn of turns) await answer(turn, turn.plantedKind ? "other" : undefined);
    },
    queue,
    queueUpdate,
    answer,
    drawn: (await queueUpdate()).upcoming,
    read: () => getSpotCheck(spotCheck),
  };
}

test("a pass lets the batch in as audited, but not what was read, flagged, drafted, replaced or rejected since", async () => {
  await advanceQueue(advanceSchema.parse({ queue: OPEN_QUEUE, at: null, count: 30 }), "ben");
  const { spotCheck, answerRightly, read } = await start();
  expect(await read()).toMatchObject({ batchSize: 30, sampleSize: 14, plantedCount: 5 });
  await answerRightly();
  expect((await countTurns()).audited).toBe(0);
  await endSpotCheck(spotCheck);
  expect([(await read()).status, resultText(await read())]).toEqual([
    "passed",
    "0 defects in 14, and 5 of 5 planted ones caught: under 48.5% of these 30 turns, at 95% confidence",
  ]);

  const [replaced, rejected] = (await db().spotCheckTurn.findMany({ where: { draw: null } })).map(
    ({ turnIndex }) => turnIndex,
  );
  await giveRewrite(id, replaced);
  await judge(id, rejected, "other");
  // They include the five turns whose copies were rejected.
  expect([(await countTurns()).audited, await countAudited(spotCheck)]).toEqual([14, 14]);
  const { manifest, card, rows } = await exportRows({ include: "audited" });
  expect(manifest.counts).toMatchObject({ approvedOneByOne: 15, audited: 14, unreviewed: 0 });
  // 28 of the batch's 30 turns could hold all of its defects.
  expect(card).toContain("For the 28 turns taken here, that is under 52%");
  expect(card).toContain("no easier to spot than real ones");
  for (const { obs, thought } of await db().plantedDefect.findMany())
    expect(JSON.stringify(rows)).not.toContain(JSON.stringify(`${obs}\n[Thought] ${thought}`).slice(1, -1));
  expect((await previewSpotCheck(PROPOSAL)).batchSize).toBe(1);
});

test("approving everything cannot pass, and the missed copies are shown afterwards", async () => {
  const { spotCheck, drawn, planted, answer, read } = await start();
  for (const turn of drawn) await answer(turn);
  expect(await listPlanted(spotCheck)).toEqual([]);
  await endSpotCheck(spotCheck);
  expect([(await read()).status, causeOfFailure(await read()), resultText(await read())]).toEqual([
    "failed",
    "misses",
    "0 defects in 14, and 0 of 5 planted ones caught: no bound on these 30 turns",
  ]);
  const missed = await listPlanted(spotCheck);
  expect(missed).toMatchObject(
    planted.map(({ turnIndex }) => ({ turnIndex, isCaught: false, isMechanical: true })),
  );
  for (const { copy, original } of missed) expect(copy).not.toEqual(original);
  const turnIndex = { in: planted.map((turn) => turn.turnIndex) };
  expect([await db().verdict.count({ where: { turnIndex } }), (await countTurns()).audited]).toEqual([0, 0]);
  expect(await db().verdict.count({ where: { mode: "spot" } })).toBe(0);
});

test("a failed check keeps an attentive reader's approvals, anyone's rejections, and a bad action on a planted turn", async () => {
  const { spotCheck, real, planted, answer } = await start();
  for (const turn of [real[0], planted[0]]) await answer(turn, undefined, { by: "ben" });
  await answer(real[1], "superficial", { by: "ben" });
  await answer(real[2]);
  await answer(planted[1], "bad-action");
  await endSpotCheck(spotCheck);
  const views = await Promise.all(
    [...real.slice(0, 3), planted[1]].map((turn) => loadQueueView(turn, OPEN_QUEUE)),
  );
  expect(views).toMatchObject([
    { status: "pending" },
    { status: "rejected" },
    { status: "approved" },
    { badAction: true },
  ]);
});

test("the copies that the judge missed are planted before those that it caught", async () => {
  const copy = {
    trajectoryId: id,
    version: 1,
    kind: "empty",
    obs: "O.",
    thought: "T.",
    act: "A.",
    specifics: [],
    flaw: "F.",
  };
  await db().plantedDefect.createMany({
    data: Array.from({ length: 30 }, (_, at) => ({
      ...copy,
      turnIndex: at + 1,
      author: "writer",
      rulesCaught: false,
      judgeCaught: at >= 19,
    })),
  });
  // The sample takes 14 turns, so at least five of the first 19 are left.
  expect((await start()).planted.filter(({ turnIndex }) => turnIndex <= 19)).toHaveLength(5);
});

test("while it is open, nothing that can be read tells a planted turn from a real one", async () => {
  const { spotCheck, queue, real, planted, answer, queueUpdate, read } = await start();
  const [realView, plantedView] = [
    await loadQueueView(real[0], queue),
    await loadQueueView(planted[0], queue),
  ];
  const { obs, thought } = await db().plantedDefect.findUniqueOrThrow({
    where: { id: planted[0].plantedId },
  });
  expect(plantedView.rewrite).toMatchObject({ obs, thought });
  const apartFromText = ({ rewrite, ...view }) =>
    JSON.stringify([Object.keys(view), view.status, { ...rewrite, obs: 0, thought: 0, specifics: 0 }]);
  expect(apartFromText(plantedView)).toBe(apartFromText(realView));
  expect(plantedView.comparison.diff).toEqual(diffThought(plantedView.thought.head, plantedView.rewrite));
  const undrawn = await db().spotCheckTurn.findFirstOrThrow({ where: { draw: null } });
  expect((await loadQueueView(undrawn, queue)).rewrite).toBeNull();
  for (const turn of [real[0], planted[0]]) {
    await expect(requireNotReadingBlind(turn, "ana")).rejects.toThrow("blind");
    await requireNotReadingBlind(turn, "ben");
  }

  const visible = async () => {
    const { remaining, cannotPass, trajectories } = await queueUpdate();
    const stored = [await countTurns(), await db().verdict.count(), await db().rewrite.count()];
    return {
      remaining,
      cannotPass,
      trajectories,
      stored,
      defects: await listDefects(spotCheck),
      ...(await read()),
      undone: 0,
    };
  };
  for (const give of [
    (turn) => answer(turn),
    (turn) => answer(turn, "ungrounded"),
    (turn) => answer(turn, "bad-action"),
    (turn) => change(turn, { kind: "edit", replaces: 1, text: SOUND }, { queue }),
  ]) {
    const seen = [];
    for (const turn of [real[0], planted[0]]) {
      await give(turn);
      seen.push(await visible());
      await undoLastAnswer(spotCheck, "ana");
    }
    expect(seen[1]).toEqual(seen[0]);
    expect(seen[0]).toMatchObject({ remaining: 18, answered: 1, seed: null });
  }
  expect((await read()).undone).toBe(6);
});

test("a queue verdict answers nothing, and the version that was drawn is the one judged, blind", async () => {
  const { spotCheck, queue, real, queueUpdate, read, answer } = await start({
    ...PROPOSAL,
    batch: { selection: { ids: [id] }, withFlagged: true },
  });
  await judge(id, real[0].turnIndex, "ungrounded", { by: "ben" });
  await giveRewrite(id, real[1].turnIndex, "Newer.");
  const now = await queueUpdate();
  expect([now.remaining, (await read()).answered]).toEqual([19, 0]);
  expect(JSON.stringify(now)).not.toMatch(/ben\b|rejected|ungrounded|unseen|warning|Newer/);
  await expect(answer({ ...real[1], version: 2 })).rejects.toThrow("did not draw");

  const edit = () => change(real[1], { kind: "edit", replaces: 1, text: SOUND }, { queue });
  await change(real[1], { kind: "restore", replaces: await edit(), version: 1 }, { queue });
  await edit();
  await answer(real[2]);
  await judge(id, real[2].turnIndex, "other");
  await endSpotCheck(spotCheck);
  expect(resultText(await read())).toContain("1 defect in 2 (1 more marked, and then undone)");
  expect(await db().rewrite.count({ where: { origin: "person" } })).toBe(0);
  expect(await loadQueueView(real[2], OPEN_QUEUE)).toMatchObject({ status: "rejected" });
});

test("a rejection or a correction is a defect, and a check that cannot pass stops early and can be regenerated", async () => {
  const { spotCheck, queue, real, planted, queueUpdate, answer, answerRightly, read } = await start();
  await answer(real[0], "superficial");
  for (const turn of [real[1], planted[0]])
    await change(turn, { kind: "edit", replaces: 1, text: SOUND }, { queue });
  await answerRightly(planted.slice(1, 3));
  // All five could be the planted ones.
  expect((await queueUpdate()).cannotPass).toBe(false);
  await answerRightly([planted[3]]);
  expect((await queueUpdate()).cannotPass).toBe(true);
  await endSpotCheck(spotCheck);
  expect([(await read()).status, causeOfFailure(await read()), resultText(await read())]).toEqual([
    "failed",
    "rewrites",
    "2 defects in 2, of the 14 drawn from 30 turns, and 4 of 4 planted ones caught",
  ]);
  expect(await listDefects(spotCheck)).toMatchObject([
    { reason: "superficial", writer: "model" },
    { reason: "edited" },
  ]);
  expect(await db().rewrite.findMany({ where: { origin: "person" } })).toMatchObject([
    { turnIndex: real[1].turnIndex },
  ]);
  await expect(answer(real[2])).rejects.toThrow("has ended");
  expect((await countTurns()).audited).toBe(0);

  const { model, requests } = await standIn();
  await rewrite({ model, turns: { spotCheck } });
  expect(requests).toHaveLength(29);
});

test("a bad action is reported apart, and its turn is not covered", async () => {
  const { spotCheck, real, planted, answer, answerRightly, read } = await start();
  await answer(real[0], "bad-action");
  await answerRightly([...real.slice(1), ...planted]);
  await endSpotCheck(spotCheck);
  expect(await read()).toMatchObject({ status: "passed", defects: 0, badActions: 1 });
  expect(caveats(await read())[1]).toContain("1 bad action");
  expect(await loadQueueView(real[0], OPEN_QUEUE)).toMatchObject({ badAction: true });
  expect(await countAudited(spotCheck)).toBe(16);
});

test("an answer is stored once and by one person, and is undone only on the record and while it is open", async () => {
  const { spotCheck, queue, real, answer, read } = await start();
  const requestId = randomUUID();
  await answer(real[1]);
  for (let sent = 0; sent < 2; sent++) await answer(real[0], "other", { requestId });
  await expect(answer(real[0], undefined, { by: "ben" })).rejects.toThrow("ana has already answered");
  await expect(change(real[0], { kind: "retract", of: requestId }, { queue, by: "ben" })).rejects.toThrow(
    "Only ana",
  );
  expect([await undoLastAnswer(spotCheck, "ben"), await undoLastAnswer(spotCheck, "ana")]).toEqual([
    false,
    true,
  ]);
  await answer(real[0], "other", { requestId });
  expect(await read()).toMatchObject({ answered: 1, defects: 0, undone: 1 });

  const last = await answer(real[0], "other");
  await endSpotCheck(spotCheck);
  await expect(change(real[0], { kind: "retract", of: last }, { queue })).rejects.toThrow("has ended");
  await change(real[0], { kind: "retract", of: last });
  expect(await read()).toMatchObject({ status: "failed", defects: 1 });
});

test("it names who holds the remaining turns, and whose bulk approvals stand on the batch", async () => {
  const requestId = randomUUID();
  await giveBulkVerdict(
    { selection: {}, verdict: { decision: "approve" }, withFlagged: false, requestId },
    "cho",
  );
  const { spotCheck, drawn, answer } = await start();
  await answer(drawn[0]);
  expect(await listHolders(spotCheck, "ben")).toEqual([{ reviewer: "ana", turns: 18 }]);
  expect(await listHolders(spotCheck, "ana")).toEqual([]);
  expect(await listBulkApprovals(spotCheck)).toMatchObject([{ requestId, reviewer: "cho" }]);
});

test("one that was left open with no planted defects ends by its own plan, and its stored verdicts can be undone", async () => {
  const { spotCheck, real, answer, queueUpdate, read } = await start();
  const others = { turnIndex: { notIn: real.slice(0, 6).map(({ turnIndex }) => turnIndex) } };
  await db().spotCheckTurn.updateMany({
    where: others,
    data: { draw: null, plantedKind: null, plantedId: null },
  });
  await db().spotCheck.updateMany({ data: { plantedCount: 0, sampleSize: 6, tolerance: 0.4 } });
  const stored = { requestId: randomUUID(), trajectoryId: id, turnIndex: real[0].turnIndex };
  await changeTurns(id, (tx) =>
    addVerdict(tx, { ...stored, decision: "reject", reason: "bad-action", mode: "spot" }, "ana"),
  );
  await db().spotCheckTurn.updateMany({
    where: { turnIndex: stored.turnIndex },
    data: { requestId: stored.requestId, reviewer: "ana", defect: "bad-action" },
  });
  expect([(await queueUpdate()).cannotPass, causeOfFailure(await read())]).toEqual([true, "bad-actions"]);
  await undoLastAnswer(spotCheck, "ana");
  expect(await db().retraction.count()).toBe(1);
  for (const turn of real.slice(0, 6)) await answer(turn);
  await endSpotCheck(spotCheck);
  expect([(await read()).status, resultText(await read())]).toEqual([
    "passed",
    "0 defects in 6 (1 more marked, and then undone): under 33.4% of these 30 turns, at 95% confidence",
  ]);
});

test("every redraw halves alpha and names the attempts before it, even if the batch is trimmed", async () => {
  await expect(start({ ...PROPOSAL, tolerance: 0.05 })).rejects.toThrow(
    "reads 127 turns, and the batch has 30",
  );
  const first = await start();
  await expect(start()).rejects.toThrow("is open on much the same batch");
  await endSpotCheck(first.spotCheck);
  const second = await start();
  expect(await second.read()).toMatchObject({ alpha: 0.025, earlierIds: [first.spotCheck] });
  expect(second.drawn.length).toBeGreaterThan(first.drawn.length);
  await endSpotCheck(second.spotCheck);
  const trimmed = { ...PROPOSAL, batch: { selection: { search: "part1" }, withFlagged: false } };
  expect(await previewSpotCheck(trimmed)).toMatchObject({ batchSize: 11, alpha: 0.0125, plans: [] });
});

async function importAgain(obs?: string) {
  await deleteCollection((await db().collection.findFirstOrThrow()).name);
  expect(await importRun(textRun(steps(34)))).toBe(id);
  for (let turn = 1; turn <= 30; turn++) await giveRewrite(id, turn, turn === 1 ? undefined : obs);
}

test("a pass and a dataset cover their own text, and not what takes its place after a delete", async () => {
  const { spotCheck, answerRightly } = await start();
  await answerRightly();
  await endSpotCheck(spotCheck);
  const before = await exportRows({ include: "audited" });
  const unwritten = await freezeDataset("late", datasetSettingsSchema.parse({ include: "audited" }), {
    runner: "command",
  });
  await db().job.update({ where: { id: unwritten.jobId }, data: { status: "paused" } });

  await importAgain("All is well.");
  expect([(await countTurns()).audited, await countAudited(spotCheck)]).toEqual([1, 1]);
  expect((await exportRows({ include: "audited" })).manifest.counts.trainedTurns).toBe(1);
  const after = await exportRows({ include: "all" });
  expect(await compareTurns(before.dataset.id, after.dataset.id)).toMatchObject([
    { name: "Removed", turns: 1 },
    { name: "Reworded", turns: 29 },
    { name: "Unchanged", turns: 1 },
  ]);
  await db().job.update({ where: { id: unwritten.jobId }, data: { status: "queued" } });
  expect((await getJob(await finish(unwritten.jobId))).error).toContain("were deleted before");
});

test("an open spot check cannot be answered with other text, and a failed one still counts against the same text", async () => {
  const { spotCheck, real, answer, queueUpdate } = await start();
  await importAgain("All is well.");
  const others = real.filter(({ turnIndex }) => turnIndex !== 1);
  expect((await queueUpdate()).remaining).toBe(real.length - others.length);
  await expect(answer(others[0])).rejects.toThrow("did not draw");
  await endSpotCheck(spotCheck);
  expect(await previewSpotCheck({ ...PROPOSAL, batch: { selection: {}, withFlagged: true } })).toMatchObject({
    batchSize: 30,
    earlier: [],
  });
  await importAgain();
  expect((await previewSpotCheck(PROPOSAL)).earlier).toMatchObject([{ id: spotCheck }]);
});
