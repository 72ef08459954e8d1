// The jobs that Filmroom starts by itself. The short form has power cuts only, and `npm run faults` has every fault.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "@/tests/support/files";
import { deploy, type Deployment } from "@/tests/support/faults/deployment";
import { batchOfRuns } from "@/tests/support/faults/workload";
import { postgresPrograms } from "@/tests/support/postgres-server";
import { Visitor } from "@/tests/support/visitor";

const RUNS = 250;

const FAULTS: Record<string, (deployment: Deployment, runner: "worker" | "command") => Promise<unknown>> = {
  power: (deployment) => deployment.cutPower(),
  ...(process.env.FAULT_KILLS && {
    runner: (deployment, runner) => deployment.kill(runner),
    database: (deployment) => deployment.kill("database"),
    cut: (deployment) => deployment.cut(2000),
    disk: async (deployment) => deployment.canFill && deployment.fillDisk(4000),
  }),
};

const JOBS = {
  index: {
    runner: "worker",
    undo: `DELETE FROM "SearchEntry"`,
    done: `SELECT count(*)::int FROM "SearchEntry"`,
    start: async () => undefined,
  },
  upgrade: {
    runner: "command",
    undo: `UPDATE "Trajectory" SET task = NULL, tokens = NULL, "statementHash" = NULL, "failedCommands" = NULL,
      "describedWith" = 0, "isCompared" = false, "scoredWith" = 'earlier', weight = 9`,
    done: `SELECT count(*)::int FROM "Trajectory" WHERE "describedWith" > 0`,
    // Any command begins it, and goes on with it.
    start: (deployment: Deployment) => deployment.command("list"),
  },
} as const;

const hashOf = (table: string) =>
  `(SELECT md5(string_agg(md5(r::text), '' ORDER BY md5(r::text))) FROM "${table}" r) AS "${table}"`;
const HASHES = `SELECT ${["Trajectory", "TrajectoryText", "Turn", "SearchEntry", "SearchStripe"].map(hashOf)}`;

test.skipIf(process.platform !== "linux" || !postgresPrograms()).for(["embedded", "server"] as const)(
  "indexing and upgrading end with the same rows after a fault: %s database",
  { timeout: 600_000 * Object.keys(FAULTS).length },
  async (database) => {
    const deployment = await deploy(database);
    onTestFinished(() => deployment.remove(), 60_000);
    const files = folderWith({ "runs.jsonl": batchOfRuns("old", RUNS) });
    expect(await deployment.command("import", files)).toMatchObject({ status: 0 });
    const count = async (query: string) => (await deployment.query(query))[0].count;
    await expect.poll(() => count(JOBS.index.done)).toBe(RUNS);
    const whole = await deployment.query(HASHES);

    /** What a person would do on reading that the disk was full. */
    async function resumePaused() {
      for (const { id, error } of await deployment.query(`SELECT * FROM "Job" WHERE status = 'paused'`)) {
        expect(error).toContain("disk is full");
        await new Visitor(deployment.serve.url).api("POST", `/jobs/${id}/resume`);
      }
    }

    for (const [kind, { runner, undo, done, start }] of Object.entries(JOBS))
      for (const [name, fault] of Object.entries(FAULTS)) {
        let started;
        // Again if it ended between two looks, so that the fault comes while there is work left.
        for (let finished = RUNS; finished === RUNS;) {
          await started;
          await deployment.query(undo);
          started = start(deployment);
          while ((finished = await count(done)) === 0) await sleep(20);
        }
        await fault(deployment, runner);
        await started;
        const afterwards = async () => {
          await start(deployment);
          await resumePaused();
          return deployment.query(HASHES);
        };
        await expect
          .poll(afterwards, { timeout: 120_000, interval: 1000, message: `${kind}, after ${name}` })
          .toEqual(whole);
      }
  },
);
