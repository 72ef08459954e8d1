import { expect, test } from "vitest";
import { SOUND } from "../../tests/support/checks";
import { metadata, steps, textRun } from "../../tests/support/runs";
import {
  change,
  finish,
  giveRewrite,
  importRun,
  importTree,
  judge,
  rewrite,
  standIn,
  trajectories,
} from "../../tests/support/stages";
import { db } from "../platform/db/client";
import { loadReviews } from "../review/current-rewrites";
import { shareOf } from "../stats/binomial";
import { checkDraft } from "./check-rewrite";
import { dismissGroup, listGroups, listRecurring, sampleGroup } from "./finding-groups";
import { countStaleChecks, startRecheck } from "./recheck";
import { reportChecks } from "./report-checks";

const NUMBERS = { check: "ungrounded", wording: "The number … is in nothing that the agent had seen." };
const checksOf = async (id, turn) =>
  (await loadReviews(id)).get(turn).rewrite.findings.map(({ check }) => check);
const flagged = async () => (await trajectories()).reduce((sum, row) => sum + row.flagged, 0);

async function withInventedNumbers(count) {
  const id = await importRun(textRun(steps(count + 1)));
  for (let turn = 1; turn <= count; turn++) await giveRewrite(id, turn, `It scored ${500 + turn}.`);
  return id;
}

test("every version is checked as it is saved, a person's too, and a draft is checked without being saved", async () => {
  const id = await importRun(textRun(steps(3)));
  const turn = { trajectoryId: id, turnIndex: 2 };
  await giveRewrite(id, 2);
  const text = { ...SOUND, obs: "It scored 512.", act: "Edit part2.py." };
  expect((await checkDraft(turn, text)).map(({ check }) => check)).toEqual(["ungrounded", "act-mismatch"]);
  expect(await flagged()).toBe(0);

  await change(turn, { kind: "edit", replaces: 1, text });
  expect(await checksOf(id, 2)).toEqual(["ungrounded", "act-mismatch"]);
  expect(await flagged()).toBe(1);
  await change(turn, { kind: "restore", replaces: 2, version: 1 });
  expect(await db().turnState.findFirst({ where: turn })).toMatchObject({ severity: null, priority: 0 });
});

test("priority puts an error first, then two checks that agree, then one that speaks twice", async () => {
  const id = await importRun(textRun(steps(6)));
  await giveRewrite(id, 1, "It scored 501.");
  await giveRewrite(id, 2, "It scored 501 and 777.");
  await giveRewrite(id, 3, "It scored 501.", { act: "Edit part3.py." });
  await giveRewrite(id, 4, "```");
  const states = await db().turnState.findMany({
    where: { priority: { gt: 0 } },
    orderBy: { priority: "desc" },
  });
  expect(states.map(({ turnIndex }) => turnIndex)).toEqual([4, 3, 2, 1]);
});

test("stock wording is found across a trajectory's turns, whatever names it holds", async () => {
  const id = await importRun(textRun(steps(5)));
  for (const turn of [1, 2, 3])
    await giveRewrite(id, turn, undefined, {
      thought: `The snake may hit walls unless part${turn}.py guards its bounds.`,
    });
  expect([await checksOf(id, 2), await checksOf(id, 3)]).toEqual([[], ["superficial"]]);
});

test("stock wording does not depend on the order of saving, and follows an edit and its undoing", async () => {
  const id = await importRun(textRun(steps(5)));
  const thought = "The snake may hit walls unless the code guards its bounds.";
  for (const turn of [3, 2, 1]) await giveRewrite(id, turn, undefined, { thought });
  expect([await checksOf(id, 3), await flagged()]).toEqual([["superficial"], 1]);
  await giveRewrite(id, 1);
  expect([await checksOf(id, 3), await flagged()]).toEqual([[], 0]);
  await change({ trajectoryId: id, turnIndex: 1 }, { kind: "restore", replaces: 2, version: 1 });
  expect([await checksOf(id, 3), await flagged()]).toEqual([["superficial"], 1]);
});

test("a claim to have won is held against the imported score", async () => {
  await importTree({
    "metadata.json": metadata([[10, 90, 0]]),
    "players/red/red_r1.traj.json": textRun(steps(3)),
  });
  const [{ id }] = await trajectories();
  await giveRewrite(id, 2, "We won the last round.");
  expect(await checksOf(id, 2)).toContain("wrong-outcome");
});

test("a check can be switched off and on, and stored findings follow as a job", async () => {
  const id = await withInventedNumbers(2);
  const job = await startRecheck("command", { name: "ungrounded", isOn: false });
  expect(await countStaleChecks()).toBe(1);
  await finish(job);
  await giveRewrite(id, 3, "It scored 999.");
  expect([await flagged(), await countStaleChecks()]).toEqual([0, 0]);

  await finish(await startRecheck("command", { name: "ungrounded", isOn: true }));
  expect(await flagged()).toBe(3);
});

test("a group is sampled, dismissed whole, stays dismissed through a re-run, and can be brought back", async () => {
  const id = await withInventedNumbers(24);
  await judge(id, 24, "approve");
  await giveRewrite(id, 25, "```");
  expect(await listGroups({})).toMatchObject([
    { check: "protocol" },
    { ...NUMBERS, turns: 23, dismissed: 0 },
  ]);
  expect(await sampleGroup({}, NUMBERS)).toHaveLength(20);
  expect(await dismissGroup({ teacher: "nobody" }, NUMBERS, "ana")).toBe(0);

  expect(await dismissGroup({}, NUMBERS, "ana")).toBe(23);
  expect(await dismissGroup({}, (await listGroups({}))[0], "ana")).toBe(0);
  for (const isOn of [false, true]) await finish(await startRecheck("command", { name: "ungrounded", isOn }));
  expect([await flagged(), await checksOf(id, 1)]).toEqual([1, []]);
  await dismissGroup({}, NUMBERS, null);
  expect(await flagged()).toBe(24);
});

test("a group takes only the turns that the queue's filter does", async () => {
  const id = await withInventedNumbers(3);
  const selection = { where: "command:part2.py review:flagged" };
  expect(await listGroups(selection)).toMatchObject([{ turns: 1 }]);
  expect(await dismissGroup(selection, NUMBERS, "ana")).toBe(1);
  expect([await flagged(), await checksOf(id, 2)]).toEqual([2, []]);

  expect(await dismissGroup({ review: "flagged" }, NUMBERS, "ana")).toBe(2);
  expect(await listGroups({ review: "flagged" })).toMatchObject([{ turns: 0, dismissed: 3 }]);
  expect(await dismissGroup(selection, NUMBERS, null)).toBe(1);

  const { model, requests } = await standIn();
  await dismissGroup({}, NUMBERS, null);
  await rewrite({ model, selection, turns: NUMBERS });
  expect(requests).toHaveLength(1);
});

test("a group is regenerated with its findings, but never with what hindsight gave away", async () => {
  const id = await importRun(textRun([{ command: "cat a.py", output: "secret_name" }, ...steps(3)]));
  await giveRewrite(id, 1, "It scored 501, in secret_name.");
  await giveRewrite(id, 2, "It scored 502.");
  await giveRewrite(id, 3, "It is in other_name.");
  await finish(await startRecheck("command", { name: "hindsight", isOn: false }));
  const { model, requests } = await standIn();
  await rewrite({ model, turns: NUMBERS, concurrency: 1 });
  expect(requests).toHaveLength(2);
  expect(requests[0].prompt).not.toContain("secret_name");
  expect(requests[1].prompt).toContain("The number 502");
});

test("a finding that quotes part of a secret does not pass it on", async () => {
  const key = `sk-${"Zq8Lm3Vt7Xw2Rb9Kc4Np6Hd1".repeat(2)}`;
  const output = `AuthenticationError: Incorrect key, which was ${key} was given`;
  const id = await importRun(textRun([{ command: "python call.py", output }, ...steps(2)]));
  await giveRewrite(id, 2, "The script ran successfully.");
  const { model, requests } = await standIn();
  await rewrite({ model, turns: "flagged" });
  expect(requests[0].prompt).toContain("tells of success");
  expect(requests[0].prompt).not.toContain(key.slice(0, 12));
});

test("a group can be narrowed to one recurring message", async () => {
  const id = await withInventedNumbers(3);
  await giveRewrite(id, 2, "It scored 501.");
  const [{ message, turns }] = await listRecurring({}, NUMBERS);
  expect([turns, await dismissGroup({}, { ...NUMBERS, message }, "ana"), await flagged()]).toEqual([2, 2, 1]);
});

test("precision counts rejections and edits among hits that were read, and nothing else", async () => {
  const id = await withInventedNumbers(6);
  await judge(id, 1, "ungrounded");
  await judge(id, 2, "approve");
  await judge(id, 3, "bad-action");
  await change({ trajectoryId: id, turnIndex: 4 }, { kind: "edit", replaces: 1, text: SOUND });
  await giveRewrite(id, 7);
  await judge(id, 7, "superficial");

  const { writers, checks, missed } = await reportChecks({});
  expect(writers).toEqual(["model", "person"]);
  expect(checks.find(({ name }) => name === "ungrounded")).toMatchObject({
    hitRates: [
      { count: 6, of: 7 },
      { count: 0, of: 1 },
    ],
    precision: { count: 2, of: 3 },
  });
  expect(missed).toMatchObject({ count: 1, of: 1 });
});

test("precision counts the version that an edit replaced, which after a restore is not the one before it", async () => {
  const id = await withInventedNumbers(2);
  const [first, second] = [1, 2].map((turnIndex) => ({ trajectoryId: id, turnIndex }));
  await giveRewrite(id, 1);
  await change(first, { kind: "restore", replaces: 2, version: 1 });
  await change(first, { kind: "edit", replaces: 1, text: SOUND });
  // An edit that was undone corrects nothing, whatever comes after it.
  await change(second, { kind: "edit", replaces: 1, text: SOUND });
  await change(second, { kind: "restore", replaces: 2, version: 1 });
  await judge(id, 2, "approve");
  await giveRewrite(id, 2);

  const { checks, missed } = await reportChecks({});
  expect(checks.find(({ name }) => name === "ungrounded").precision).toEqual(shareOf(1, 2));
  expect(missed).toEqual(shareOf(0, 0));
});
