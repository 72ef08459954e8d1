import { expect, onTestFinished, test, vi } from "vitest";
import { steps, textRun } from "../../../tests/support/runs";
import { finish, giveRewrite, importRun, importTree, trajectories } from "../../../tests/support/stages";
import { deleteCollection } from "../../import/collections";
import { startReread } from "../../import/reread/start-reread";
import { startImport } from "../../import/start-import";
import { retireCopy } from "../../import/store/duplicates";
import { db } from "../../platform/db/client";
import { cancelJob } from "../../platform/jobs/control-job";
import { getJobState } from "../../platform/jobs/read-jobs";
import { COMMAND_STOPPED } from "../../platform/jobs/recover-jobs";
import { indexTrajectories } from "./build-index";
import { keepIndexed, MIN_FOR_A_JOB } from "./index-job";
import { countUnindexed, MAX_INDEXED_TOKENS } from "./search-index";

const found = async (search: string) => (await trajectories({ search })).map(({ id }) => id);
const indexJobs = () => db().job.findMany({ where: { kind: "index" }, orderBy: { createdAt: "asc" } });

const importMany = () =>
  importTree({
    "runs.jsonl": Array.from({ length: MIN_FOR_A_JOB }, (_, at) =>
      JSON.stringify(textRun(steps(1), { task: `Mend part${at}x.` })),
    ).join("\n"),
  });

test("a few trajectories are indexed with no job", async () => {
  const id = await importRun(textRun(steps(3)));
  expect(await countUnindexed()).toBe(1);
  await keepIndexed();
  await giveRewrite(id, 1, "A fresh wording.");
  expect(await countUnindexed()).toBe(1);
  await keepIndexed();
  expect([await countUnindexed(), await indexJobs(), await found("fresh word")]).toEqual([0, [], [id]]);
});

test("many get one job once imports are over, and another only if that one was lost", async () => {
  await importMany();
  const importing = await startImport({ from: "paths", collection: "more", paths: [] }, "command");
  await keepIndexed();
  expect(await indexJobs()).toEqual([]);
  await cancelJob(importing);
  await keepIndexed();
  await keepIndexed();
  const [first, ...others] = await indexJobs();
  expect(others).toEqual([]);

  await cancelJob(first!.id);
  await keepIndexed();
  expect(await indexJobs()).toHaveLength(1);

  await db().job.update({ where: { id: first!.id }, data: { status: "failed", error: COMMAND_STOPPED } });
  await keepIndexed();
  const id = await finish((await indexJobs())[1]!.id);
  expect(await getJobState(id)).toMatchObject({ status: "done", done: MIN_FOR_A_JOB, total: MIN_FOR_A_JOB });
  expect([await countUnindexed(), (await found("part77x")).length]).toEqual([0, 1]);
});

test("a few that cannot be indexed get one job, which shows why", async () => {
  const id = await importRun(textRun(steps(3)));
  await db().$executeRaw`ALTER TABLE "SearchEntry" ADD CONSTRAINT refuses CHECK (false)`;
  onTestFinished(
    async () => void (await db().$executeRaw`ALTER TABLE "SearchEntry" DROP CONSTRAINT refuses`),
  );
  await keepIndexed();
  await finish((await indexJobs())[0]!.id);
  await keepIndexed();
  expect(await indexJobs()).toMatchObject([{ status: "failed", error: expect.stringContaining("refuses") }]);
  expect(await found("contents 2")).toEqual([id]);
});

test("a job that is indexing keeps nobody from reading sources again or deleting a collection", async () => {
  await importMany();
  await keepIndexed();
  const running = { status: "running", leaseUntil: new Date(Date.now() + 600_000) } as const;
  expect(await db().job.updateMany({ where: { kind: "index" }, data: running })).toEqual({ count: 1 });
  expect(await getJobState(await finish(await startReread("command")))).toMatchObject({ status: "done" });
  await Promise.all([indexTrajectories(), deleteCollection("runs")]);
  expect([await trajectories(), await db().searchEntry.count()]).toEqual([[], 0]);
});

test("entries that threads built find what a scan does", async () => {
  for (let at = 0; at < 12; at++) {
    const output = `${"a line of the log\n".repeat(15_000)}the rare${at}word is here`;
    await importRun(textRun([{ command: "cat big.log", output }, ...steps(2)], { task: `Task ${at}.` }));
  }
  const searches = ["rare7word", "the rare11word is", "line of the log", "log of the line"];
  const scanned = await Promise.all(searches.map(found));
  expect(scanned.map(({ length }) => length)).toEqual([1, 1, 12, 0]);
  await indexTrajectories();
  expect([await countUnindexed(), await Promise.all(searches.map(found))]).toEqual([0, scanned]);
});

test("two indexers at once store each entry once", async () => {
  await importRun(textRun(steps(3)));
  await Promise.all([indexTrajectories(), indexTrajectories()]);
  expect([await countUnindexed(), (await found("contents 2")).length]).toEqual([0, 1]);
});

test("a trajectory that is too long for an entry is not waited for, and is still found", async () => {
  const long = await importRun(textRun(steps(3)));
  await db().trajectory.update({ where: { id: long }, data: { tokens: MAX_INDEXED_TOKENS + 1 } });
  const short = await importRun(textRun(steps(3), { task: "Another task." }));
  expect(await countUnindexed()).toBe(1);
  await keepIndexed();
  expect([await countUnindexed(), await db().searchEntry.count()]).toEqual([0, 1]);
  for (const search of ["contents", "contents 2"]) expect(await found(search)).toEqual([long, short]);
});

test("text that changes while its entry is being built leaves no entry", async () => {
  const id = await importRun(textRun(steps(3)));
  const client = db();
  const store = client.$executeRaw.bind(client);
  const spy = vi.spyOn(client, "$executeRaw").mockImplementationOnce((async (statement) => {
    spy.mockRestore();
    await giveRewrite(id, 1, "A late wording.");
    return store(statement);
  }) as never);
  await indexTrajectories();
  expect([await countUnindexed(), await found("late")]).toEqual([1, [id]]);
});

test("a log that grows is found by its new turns", async () => {
  const unfinished = (count: number) => ({ ...textRun(steps(6).slice(0, count)), info: {} });
  const id = await importRun(unfinished(3));
  await indexTrajectories();
  expect(await importTree({ "run.traj.json": unfinished(5) })).toMatchObject({ grown: 1 });
  expect(await found("part4")).toEqual([id]);
});

test("an original that arrives after its rewritten copy is found by its thoughts", async () => {
  const thought = "[Obs] Seen.\n[Thought] Why.\n[Act] Explore.";
  const id = await importRun(textRun(steps(3).map((step) => ({ ...step, thought }))));
  await indexTrajectories();
  await importRun(textRun(steps(3)));
  expect(await found("Look at part")).toEqual([id]);
});

test("a rewrite that moves is found in its new trajectory only", async () => {
  const copy = await importRun(textRun(steps(3)));
  const kept = await importRun(textRun(steps(3), { task: "Another task." }));
  await giveRewrite(copy, 1, "A travelling wording.");
  await indexTrajectories();
  await retireCopy(copy, kept);
  expect(await found("travelling")).toEqual([kept]);
});
