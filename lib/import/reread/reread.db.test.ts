import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { bashCall, steps, textRun } from "../../../tests/support/runs";
import {
  exportRows,
  finish,
  giveRewrite,
  importPaths,
  importTree,
  judge,
  trajectories,
} from "../../../tests/support/stages";
import { loadScoring } from "../../behavior/settings";
import { scoreTranscript } from "../../behavior/store-behavior";
import { freezeControl } from "../../datasets/freeze/freeze-control";
import { getDataset } from "../../datasets/read-datasets";
import { db } from "../../platform/db/client";
import { idFrom } from "../../platform/hash";
import { jobResult } from "../../platform/jobs/read-jobs";
import { loadReviews } from "../../review/current-rewrites";
import { loadTranscript } from "../../trajectory/load-transcript";
import { indexTrajectories } from "../../trajectory/search/build-index";
import { miscountedTrajectories } from "../../turns/change-turns";
import { matchingTurns } from "../../turns/matching-turns";
import { formatOf } from "../formats";
import type { ParsedTrajectory } from "../formats/format";
import { emptyReport } from "../import-report";
import { prepare, trajectoryRow } from "../store/prepare-run";
import { attachRewrites } from "../store/rewritten-copies";
import { linkToStored, storeTrajectory } from "../store/store-trajectories";
import { countReadByOlderReaders, rereadJob, startReread } from "./start-reread";

const CASES = path.resolve(import.meta.dirname, "../../../tests/support/cases");
const json = (file: string) => JSON.parse(readFileSync(path.join(CASES, file), "utf8"));

const read = (document: unknown, misread = (run: ParsedTrajectory) => run) =>
  prepare(misread(formatOf(document)!.read(document)), {
    document,
    path: "old.json",
    line: 1,
    tournamentRound: null,
  });

/** Stores a record as an earlier version did: by itself, with no marks, and as `misread` reads it. */
async function storeOld(
  document: unknown,
  misread?: (run: ParsedTrajectory) => ParsedTrajectory,
): Promise<string> {
  const prepared = read(document, misread);
  const collection = await db().collection.upsert({
    where: { name: "old" },
    create: { name: "old" },
    update: {},
  });
  const scored = scoreTranscript(prepared.run, trajectoryRow(prepared), await loadScoring());
  await storeTrajectory({ ...prepared, scored }, collection.id);
  const id = idFrom(prepared.contentHash);
  await db().runMark.deleteMany();
  await db().trajectory.updateMany({ data: { sourceHash: null, readWith: 0, markedWith: 0 } });
  return id;
}

const withTurns =
  (...numbers: number[]) =>
  (run: ParsedTrajectory) => ({
    ...run,
    turns: numbers.map((number, at) => ({ ...run.turns[number - 1]!, index: at + 1 })),
  });

const reread = async () => jobResult(rereadJob, await finish(await startReread("command")));
const approve = (id: string, turn: number, obs?: string) =>
  giveRewrite(id, turn, obs).then(() => judge(id, turn, "approve"));
const reviews = async (id: string) =>
  [...(await loadReviews(id))]
    .sort(([one], [other]) => one - other)
    .map(([, { status, rewrite }]) => [status, rewrite?.obs]);

const RUN = textRun(steps(5));

test("importing a record that now reads differently leaves the stored trajectory alone", async () => {
  const id = await storeOld(RUN, withTurns(1, 4, 5));
  expect(await importTree({ "again.json": RUN })).toMatchObject({ imported: 0, duplicates: 1 });
  expect(await trajectories({ collection: "runs" })).toMatchObject([{ id, turns: 3 }]);
  expect([await db().source.count(), await countReadByOlderReaders()]).toEqual([1, 1]);
});

test("reviews follow their turns to new numbers, and a frozen dataset stays as it is", async () => {
  const id = await storeOld(RUN, withTurns(1, 3, 4));
  await approve(id, 2, "Third.");
  await giveRewrite(id, 3, "Fourth quokka.");
  const { dataset } = await exportRows();
  const pins = await db().datasetTurn.findMany();
  await indexTrajectories();

  expect(await reread()).toMatchObject({
    read: 1,
    changed: 1,
    setAside: 0,
    changes: [{ trajectory: id, change: "It had 3 turns and has 5, with 2 new or changed." }],
  });
  expect(await reviews(id)).toEqual([
    ["unwritten", undefined],
    ["unwritten", undefined],
    ["approved", "Third."],
    ["pending", "Fourth quokka."],
    ["unwritten", undefined],
  ]);
  expect(await matchingTurns({ search: "quokka" }, [id])).toMatchObject({ [id]: { turns: [4] } });
  expect(await db().datasetTurn.findMany()).toEqual(pins);
  await expect(freezeControl(await getDataset({ id: dataset.id }), { runner: "command" })).rejects.toThrow(
    "have changed since",
  );
  expect(await importTree({ "again.json": RUN })).toMatchObject({ imported: 0, duplicates: 1 });
  expect(await reread()).toMatchObject({ read: 0 });
});

test("a dataset still gets its control after a run has only gained turns", async () => {
  const id = await storeOld(RUN, withTurns(1, 2));
  await approve(id, 1);
  const { dataset } = await exportRows();
  await reread();
  const control = await freezeControl(await getDataset({ id: dataset.id }), { runner: "command" });
  await finish(control.jobId);
  expect((await getDataset({ id: control.id })).manifest?.counts.samples).toBe(1);
});

test("work on a turn that is gone is reported and kept, and a bad action stays one", async () => {
  const id = await storeOld(RUN, (run) => {
    const [first, second, third, ...rest] = run.turns;
    const commands = second!.commands.map((command) => ({ ...command, text: "misread" }));
    return { ...run, turns: [first!, { ...second!, commands }, { ...third!, observation: [] }, ...rest] };
  });
  await approve(id, 2, "Misread.");
  await db().comment.create({
    data: { id: "c", trajectoryId: id, turnIndex: 2, author: "ana", text: "Odd." },
  });
  await giveRewrite(id, 3).then(() => judge(id, 3, "bad-action"));

  const { setAside, changes } = await reread();
  const copyId = changes[0]!.setAsideIn!;
  expect([setAside, changes[0]!.change]).toEqual([1, expect.stringContaining(`turn 2 no longer counts`)]);
  expect((await reviews(id)).slice(1, 3).map(([status]) => status)).toEqual(["unwritten", "rejected"]);
  expect((await reviews(copyId))[1]).toEqual(["approved", "Misread."]);
  expect(await db().comment.findMany()).toMatchObject([{ trajectoryId: copyId, turnIndex: 2 }]);

  const interrupted = await startReread("command");
  await db().job.update({ where: { id: interrupted }, data: { total: 1 } });
  expect(await jobResult(rereadJob, await finish(interrupted))).toMatchObject({
    setAside: 1,
    changes: [{ setAsideIn: copyId }],
  });
  expect(await miscountedTrajectories()).toEqual([]);
});

test.each([
  [0, 1, 2, 3],
  [3, 1, 2, 0],
])("copies stored in the order %i %i %i %i leave one in use, with their reviews", async (...order) => {
  const ids: string[] = [];
  for (const at of order) ids[at] = await storeOld(json(`per-call-logs/call-${at}.json`));
  const [, second, third, whole] = ids as [string, string, string, string];
  await approve(second, 1, "From the second.");
  await giveRewrite(whole, 1, "Unread.");
  await approve(third, 2, "From the third.");
  await approve(whole, 2, "Its own.");
  await db().trajectory.update({ where: { id: third }, data: { heldOut: true } });

  expect(await reread()).toMatchObject({ read: 4, changed: 0, retired: 3, setAside: 1 });
  expect((await trajectories()).filter(({ excludedBy }) => !excludedBy)).toMatchObject([
    { id: whole, approved: 2, heldOut: true },
  ]);
  expect((await reviews(whole)).slice(0, 2)).toEqual([
    ["approved", "From the second."],
    ["approved", "Its own."],
  ]);
  expect([await db().rewrite.count(), await db().verdict.count()]).toEqual([4, 3]);
  expect(await miscountedTrajectories()).toEqual([]);
  expect(await importPaths([path.join(CASES, "per-call-logs")])).toMatchObject({
    imported: 0,
    earlierParts: 3,
  });
  expect(await trajectories({ collection: "runs" })).toMatchObject([{ id: whole }]);
});

test("a longer log joins all its stored parts", async () => {
  for (const at of [0, 2, 1]) await storeOld(json(`per-call-logs/call-${at}.json`));
  expect(await importPaths([path.join(CASES, "per-call-logs/call-3.json")])).toMatchObject({ grown: 1 });
  expect((await trajectories()).filter(({ excludedBy }) => !excludedBy)).toMatchObject([{ turns: 4 }]);
});

test("two runs that were merged are parted, each with its own reasoning", async () => {
  const [a, b] = [json("two-student-runs/student-a.json"), json("two-student-runs/student-b.json")];
  const id = await storeOld(a);
  await linkToStored(db(), [{ ...read(b), id }], (await db().collection.findFirstOrThrow()).id);
  for (const document of [a, b]) await attachRewrites(id, read(document), emptyReport("old"));

  expect(await reread()).toMatchObject({ separated: 1, changed: 0 });
  const thoughts = (await trajectories()).map(
    async (run) => (await loadReviews(run.id)).get(1)?.rewrite?.thought,
  );
  expect(await Promise.all(thoughts)).toEqual(["Read it first (a).", "Read it first (b)."]);
  expect(await importTree({ "a.json": a, "b.json": b })).toMatchObject({
    imported: 0,
    duplicates: 2,
    failed: [],
  });
});

test("text that the stored source had blanked is not lost", async () => {
  const tools = [
    { type: "function", function: { name: "get", parameters: { properties: { key: { type: "string" } } } } },
  ];
  const message = { role: "assistant", content: "Sort it.", tool_calls: [bashCall("c", "sort --key=2 a")] };
  const id = await storeOld({
    messages: [{ role: "user", content: "Go." }],
    tools,
    response: { choices: [{ message }] },
  });
  const before = await loadTranscript(id);
  expect(await reread()).toMatchObject({ read: 1, changed: 0 });
  expect(await loadTranscript(id)).toEqual(before);
});

test("a source that the readers refuse is reported, and its trajectory stays", async () => {
  const id = await storeOld(RUN);
  await db().source.updateMany({ data: { gzip: new Uint8Array([1]) } });
  expect(await reread()).toMatchObject({ read: 0, failed: [{ trajectory: id }] });
  expect(await trajectories()).toMatchObject([{ turns: 5 }]);
});
