import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished } from "vitest";
import { cliJson, type Place } from "../cli";
import { folderWith } from "../files";
import { startPostgres } from "../postgres-server";
import type { Deployment } from "./deployment";
import { batchOfRuns, BESIDE_ANOTHER_JOB, reviewer, RUNS, TURNS, type Workload } from "./workload";

const sha256 = (file: string) => createHash("sha256").update(readFileSync(file)).digest("hex");

async function all(work: Workload, list: string) {
  const items = [];
  for (let after: string | null = ""; after !== null;) {
    const page: ReturnType<typeof JSON.parse> = await work.call(
      "GET",
      `${list}?limit=1000${after && `&after=${after}`}`,
    );
    items.push(...page.items);
    after = page.next;
  }
  return items;
}

export async function expectNothingLost({ place }: Deployment, work: Workload) {
  const atWork = async () =>
    (await all(work, "/jobs")).filter(({ status }) => status === "queued" || status === "running");
  await expect.poll(atWork, { timeout: 120_000, interval: 500 }).toEqual([]);
  const jobs = await all(work, "/jobs");
  const unfinished = jobs.filter(({ status }) => status !== "done");
  for (const { kind, error } of unfinished)
    if (kind !== "reread" || !BESIDE_ANOTHER_JOB.test(error)) expect(error).toContain("disk is full");

  const verdicts = await all(work, "/verdicts");
  expect(verdicts.map(({ requestId }) => requestId).sort()).toEqual([...work.acknowledged].sort());

  const trajectories = await all(work, "/trajectories");
  expect(trajectories).toHaveLength(work.collections.length * RUNS);
  const approved = new Set(verdicts.map(({ trajectory, turn }) => `${trajectory} ${turn}`));
  for (const collection of work.collections) {
    const { items } = await work.call(
      "GET",
      `/trajectories?search=${encodeURIComponent(`of ${collection}.`)}`,
    );
    expect(items).toHaveLength(RUNS);
  }
  for (const { id, labels } of trajectories) {
    expect(labels).toEqual({ read: "yes" });
    const statusOf = (turn: number) => (approved.has(`${id} ${turn}`) ? "approved" : "pending");
    const whole = Array.from({ length: TURNS }, (_, at) => ({
      commands: [expect.any(String)],
      rewrite: { version: 1, status: statusOf(at + 1) },
    }));
    expect((await work.call("GET", `/trajectories/${id}`)).turns).toMatchObject(whole);
  }

  const { checks } = (await cliJson(place, "doctor")).json;
  for (const name of ["database", "trajectories", "counters", "datasets"])
    expect(checks).toContainEqual(expect.objectContaining({ name, status: "ok" }));

  const root = path.join(place.home, "exports");
  const exports = readdirSync(root).flatMap((id) =>
    readdirSync(path.join(root, id))
      .filter((name) => !name.endsWith(".partial"))
      .map((name) => path.join(root, id, name)),
  );
  expect(exports.length).toBeGreaterThanOrEqual(work.collections.length);
  for (const folder of exports) {
    const { files } = JSON.parse(readFileSync(path.join(folder, "manifest.json"), "utf8"));
    for (const name of ["train.jsonl", "validation.jsonl"])
      expect(sha256(path.join(folder, name))).toBe(files[name].sha256);
  }
  return {
    verdicts: verdicts.length,
    trajectories: trajectories.length,
    exports: exports.length,
    jobs: jobs.length,
    unfinishedJobs: unfinished.length,
  };
}

/** Twenty at once, until no turn is left. Any error fails. */
export async function expectNoDoubleClaim({ serve }: Deployment, work: Workload, runs: number) {
  const done = ({ id }: { id: string }) =>
    expect.poll(() => work.call("GET", `/jobs/${id}`)).toMatchObject({ status: "done" });
  await done(await work.call("POST", "/imports?collection=crowd", batchOfRuns("crowd", runs)));
  await done(await work.call("POST", "/rewrites", { selection: { collection: "crowd" }, recipeId: null }));
  const claimed: string[] = [];
  const review = async (name: string) => {
    const { claim, approve } = reviewer(serve.url, name, "crowd");
    for (let turn; (turn = await claim()); await approve(turn))
      claimed.push(`${turn.trajectoryId} ${turn.turnIndex}`);
  };
  await Promise.all(Array.from({ length: 20 }, (_, at) => review(`reviewer${at}`)));
  expect([claimed.length, new Set(claimed).size]).toEqual([runs * TURNS, runs * TURNS]);
  return claimed.length;
}

/** An old dataset is exported again, and a new one is frozen from all the rows on each side. */
export async function expectSameInOtherDatabase({ place }: Deployment) {
  const file = path.join(folderWith(), "backup.zip");
  expect(await cliJson(place, "backup", file)).toMatchObject({ status: 0 });
  const postgres = place.url ? undefined : startPostgres();
  onTestFinished(() => postgres?.stop());
  const other = { home: folderWith(), url: postgres?.url };
  expect(await cliJson(other, "restore", file)).toMatchObject({ status: 0 });
  rmSync(path.join(other.home, "exports"), { recursive: true });

  async function hashesIn(where: Place) {
    expect(await cliJson(where, "dataset", "create", "everything", "--include", "approved")).toMatchObject({
      status: 0,
    });
    const exported = async (name: string): Promise<string[]> =>
      (await cliJson(where, "export", name, "--out", folderWith())).json.files;
    // The new one's manifest and card hold the time that it was frozen.
    return [
      ...(await exported("a1")),
      ...(await exported("everything")).filter((one) => one.endsWith(".jsonl")),
    ].map(sha256);
  }
  const hashes = await hashesIn(place);
  expect(hashes).toHaveLength(6);
  expect(await hashesIn(other)).toEqual(hashes);
}
