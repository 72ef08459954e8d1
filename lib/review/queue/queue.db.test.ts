import { beforeEach, expect, test } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import { change, giveRewrite, importRun, judge, OPEN_QUEUE } from "../../../tests/support/stages";
import { db } from "../../platform/db/client";
import { miscountedTrajectories } from "../../turns/change-turns";
import { countTurns } from "../../turns/count-turns";
import { reportTeam } from "../team/report-team";
import { saveSecondShare } from "../team/second-opinions";
import { loadTurnView } from "../turn-view";
import { advanceQueue, advanceSchema } from "./advance-queue";
import { releaseLeases } from "./lease-turns";
import { openQueue } from "./open-queue";

let ids: string[];
const at = (name: string) => ({ trajectoryId: ids["AB".indexOf(name[0])], turnIndex: Number(name[1]) });
const nameOf = ({ trajectoryId, turnIndex }) => `${"AB"[ids.indexOf(trajectoryId)]}${turnIndex}`;
const queueOf = (order, selection = {}) => ({ selection, order });
const advance = (reviewer, request = {}) =>
  advanceQueue(advanceSchema.parse({ queue: OPEN_QUEUE, at: null, count: 30, ...request }), reviewer);
const lineOf = async (reviewer, request = {}) =>
  (await advance(reviewer, request)).upcoming.map(nameOf).join(" ");
const verdict = (name, word, options) =>
  change(
    at(name),
    {
      kind: "verdict",
      version: 1,
      verdict: word === "approve" ? { decision: word } : { decision: "reject", reason: word },
    },
    options,
  );

beforeEach(async () => {
  ids = [
    await importRun(textRun(steps(4), { task: "A." })),
    await importRun(textRun(steps(4), { task: "B." })),
  ];
  for (const id of ids)
    for (const turn of [1, 2, 3])
      await giveRewrite(id, turn, id === ids[1] && turn === 2 ? "It scored 512." : undefined);
});

test("trajectory order goes on from the reviewer's place and wraps round, worst first does not, and a filter narrows either", async () => {
  expect(await lineOf("ana", { at: at("A2"), passed: [at("B3")] })).toBe("A3 B1 B2 A1");
  expect(await lineOf("ana", { queue: queueOf("worst"), count: 1, at: at("B3") })).toBe("B2");
  expect(await lineOf("ana", { queue: queueOf("trajectory", { review: "flagged" }) })).toBe("B2");
  expect(await advance("ana", { queue: queueOf("trajectory", { search: "part3.py" }) })).toMatchObject({
    remaining: 2,
  });
});

test("reviewers who ask at once get different turns, and a lease ends by leaving or by time", async () => {
  const lines = await Promise.all(["ana", "ben", "cho"].map((name) => lineOf(name, { count: 2 })));
  expect(lines.join(" ").split(" ").sort()).toEqual(["A1", "A2", "A3", "B1", "B2", "B3"]);
  expect(await advance("dev", { at: at("A1") })).toMatchObject({ upcoming: [], heldBy: expect.any(String) });

  await releaseLeases("ana");
  expect(await lineOf("dev")).toBe(lines[0]);
  await db().lease.updateMany({ data: { until: new Date(0) } });
  expect(await lineOf("eve")).toBe("A1 A2 A3 B1 B2 B3");
});

test("a second reviewer starts in a trajectory of their own", async () => {
  await advance("ana", { count: 1 });
  expect(await lineOf("ben")).toBe("B1 B2 B3 A2 A3");
});

test("it resumes the last queue at the place that was left, or the plain one once that is finished", async () => {
  const queue = queueOf("trajectory", { ids: [ids[1]] });
  await advance("ana", { queue, at: at("B2") });
  expect(await openQueue(null, null, "ana")).toMatchObject({ queue, start: { at: at("B2") } });
  for (const turn of [1, 2, 3]) await judge(ids[1], turn, "approve");
  expect(await openQueue(null, null, "ana")).toMatchObject({ queue: OPEN_QUEUE, start: { at: at("A1") } });
});

test("only what the browser lacks, or has out of date, is sent", async () => {
  const viewStamps = ["A1", "A2"].map((name) => `${ids[0]}/${name[1]}/1/pending`);
  await giveRewrite(ids[0], 2);
  const { views, trajectories, pages } = await advance("ana", {
    at: at("A1"),
    count: 1,
    viewStamps,
    trajectoryIds: [ids[0]],
    pageKeys: [`${ids[0]}/1`, `${ids[0]}/51`],
  });
  expect([views.map(nameOf), trajectories, pages]).toEqual([["A2"], [], []]);
});

test("turns that are sent together are each as they would be alone", async () => {
  const { views } = await advance("ana", { at: at("A1"), passed: [at("B2")] });
  expect(views.map(nameOf).sort()).toEqual(["A1", "A2", "A3", "B1", "B3"]);
  for (const view of views) expect(view).toEqual(await loadTurnView(at(nameOf(view))));
});

test("opening a turn sends about as much for a long trajectory as for a short one", async () => {
  const bytes = [];
  for (const length of [200, 2000]) {
    const trajectoryId = await importRun(textRun(steps(length), { task: `${length} turns.` }));
    const turnIndex = length / 2 + 25;
    const opened = await openQueue(
      queueOf("trajectory", { ids: [trajectoryId] }),
      { trajectoryId, turnIndex },
      "ana",
    );
    expect(opened.start.queueUpdate.pages.flatMap(({ turns }) => turns)).toHaveLength(150);
    bytes.push(JSON.stringify(opened).length);
  }
  expect(bytes[0]).toBeLessThan(50_000);
  expect(bytes[1]).toBeLessThan(bytes[0] * 1.05);
});

test("a share goes to another reader, blind, and a disagreement is settled in its own queue", async () => {
  const [second, disputed] = [queueOf("second"), queueOf("disputed")];
  for (const name of ["A1", "A2", "A3", "B1"]) await verdict(name, "approve", { by: "ana" });
  await verdict("B2", "ungrounded", { by: "ana" });
  await change(at("B2"), { kind: "comment", text: "Invented." });
  await saveSecondShare(0);
  expect(await lineOf("ben", { queue: second })).toBe("");
  await saveSecondShare(1);
  expect(await lineOf("ana", { queue: second })).toBe("");

  const queueUpdate = await advance("ben", { queue: second });
  expect(queueUpdate.remaining).toBe(5);
  expect(JSON.stringify(queueUpdate)).not.toMatch(
    /ana\b|approved|rejected|ungrounded|unseen|warning|Invented/,
  );

  for (const [name, word] of [
    ["A1", "approve"],
    ["A2", "approve"],
    ["A3", "approve"],
    ["B1", "bad-action"],
    ["B2", "other"],
  ])
    await verdict(name, word, { by: "ben", queue: second });
  await releaseLeases("ben");
  expect([await lineOf("cho", { queue: second }), await lineOf("ana", { queue: disputed })]).toEqual([
    "",
    "B1",
  ]);

  await verdict("B1", "approve", { by: "ana", queue: disputed });
  expect(await loadTurnView(at("B1"))).toMatchObject({ status: "approved", badAction: false });
  // Too late to settle, so it is one more opinion.
  await verdict("B1", "other", { by: "cho", queue: disputed });
  expect(await countTurns()).toMatchObject({ disputed: 1 });
  const [agreement] = (await reportTeam()).agreements;
  expect(agreement).toMatchObject({ reviewers: ["ana", "ben"], raw: { count: 4, of: 5 } });
  expect(agreement.kappa).toBeCloseTo(6 / 11);
});

test("withdrawing after seeing the other verdict changes no agreement, and a blind undo is only a slip", async () => {
  const [second, disputed] = [queueOf("second"), queueOf("disputed")];
  await saveSecondShare(1);
  const firsts = [await verdict("A1", "approve", {}), await verdict("A2", "approve", {})];
  const slip = await verdict("A1", "approve", { by: "ben", queue: second });
  await change(at("A1"), { kind: "retract", of: slip }, { by: "ben", queue: second });
  expect((await advance("ben", { queue: second })).remaining).toBe(2);
  const blind = await verdict("A1", "other", { by: "ben", queue: second });
  await verdict("A2", "other", { by: "ben", queue: second });

  await change(at("A1"), { kind: "retract", of: blind }, { by: "ben", queue: disputed });
  await change(at("A2"), { kind: "retract", of: firsts[1] }, { queue: disputed });
  for (const reviewer of ["ana", "ben"])
    expect((await advance(reviewer, { queue: second })).remaining).toBe(0);
  // From a tab that still had the turn.
  await verdict("A1", "approve", { by: "ben", queue: second });
  expect((await reportTeam()).agreements).toMatchObject([{ raw: { count: 0, of: 2 } }]);
});

test("the counters that a verdict adjusts are those of a full count", async () => {
  for (const isExcluded of [false, true]) {
    await change(at("B1"), { kind: "exclude", isExcluded });
    for (const [name, word, by] of [
      ["B1", "approve", "ana"],
      ["B1", "other", "ben"],
      ["B2", "bad-action", "ana"],
    ]) {
      const requestId = await verdict(name, word, { by });
      expect(await miscountedTrajectories()).toEqual([]);
      if (name === "B2") await change(at(name), { kind: "retract", of: requestId });
    }
    expect(await miscountedTrajectories()).toEqual([]);
    expect(await countTurns()).toMatchObject(
      isExcluded ? { pending: 3, disputed: 0, flagged: 0 } : { pending: 5, disputed: 1, flagged: 1 },
    );
  }
});
