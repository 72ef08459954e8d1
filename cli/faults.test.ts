// The short form. `npm run faults` runs the long one.
import { randomLcg } from "d3-random";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import {
  expectNoDoubleClaim,
  expectNothingLost,
  expectSameInOtherDatabase,
} from "@/tests/support/faults/audit";
import { deploy } from "@/tests/support/faults/deployment";
import { modelReply, Workload } from "@/tests/support/faults/workload";
import { startModelServer } from "@/tests/support/model-server";
import { postgresPrograms } from "@/tests/support/postgres-server";
import { Visitor } from "@/tests/support/visitor";

const KILLS = Number(process.env.FAULT_KILLS ?? 3);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const TARGETS = ["web", "worker", "database"] as const;

test.skipIf(process.platform !== "linux" || !postgresPrograms()).for(["embedded", "server"] as const)(
  "nothing is lost to kills, power cuts, a full disk and cut connections: %s database",
  { timeout: 600_000 + KILLS * 60_000 },
  async (database) => {
    const random = randomLcg(SEED);
    const [deployment, model] = [
      await deploy(database),
      await startModelServer((request) => sleep(40, modelReply(request))),
    ];
    const stopping = new AbortController();
    onTestFinished(() => (stopping.abort(), model.close(), deployment.remove()), 60_000);
    const { url } = deployment.serve;
    const settings = { provider: "openai", model: "m", baseUrl: model.baseUrl };
    const recipe = await new Visitor(url).api("POST", "/recipes", { name: "stand-in", settings });
    const work = new Workload(deployment, recipe.json.id, stopping.signal);

    if (!deployment.canFill)
      console.warn("Skipped: filling the disk, since only root can mount one to fill.");
    const others = Array(Math.ceil(KILLS / 10))
      .fill(deployment.canFill ? ["cut", "power", "disk"] : ["cut", "power"])
      .flat();
    const faults = [...Array.from({ length: KILLS }, (_, at) => TARGETS[at % 3]), ...others]
      .map((fault) => ({ fault, place: random() }))
      .sort((a, b) => a.place - b.place);

    const figures: Record<string, number> = {};
    const count = (name: string, by = 1) => (figures[name] = (figures[name] ?? 0) + by);
    /** Every loop has finished a step that it began since, so the last fault is over and the next will hit live work. */
    async function recovery(last: string) {
      const before = { ...work.progress };
      const stuck = () => Object.keys(before).filter((loop) => work.progress[loop] < before[loop] + 1);
      await Promise.race([
        work.ended,
        expect
          .poll(stuck, {
            timeout: 180_000,
            message: `after ${last}: ${deployment.serve.output.stderr.slice(-1500)}`,
          })
          .toEqual([]),
      ]);
      expectSecondWorkerAlive(last);
    }
    /** Nothing restarts this one, so it shows a crash that `serve` would hide. */
    function expectSecondWorkerAlive(last: string) {
      const second = deployment.secondWorker;
      expect(
        second?.child.exitCode ?? null,
        `after ${last}: ${second?.output.stderr.slice(-3000)}`,
      ).toBeNull();
    }

    await recovery("the start");
    for (const { fault } of faults) {
      await sleep(random() * 2000);
      const { items } = await work.call("GET", "/jobs?limit=20");
      const running = items.filter(({ status }: { status: string }) => status === "running");
      for (const kind of new Set(running.map(({ kind }: { kind: string }) => kind)))
        count(`faults during ${kind}`);
      if (fault === "cut") count("connections cut", await deployment.cut(500 + random() * 2500));
      else if (fault === "power") await deployment.cutPower();
      else if (fault === "disk") await deployment.fillDisk(3000 + random() * 3000);
      else await deployment.kill(fault);
      count(fault);
      await recovery(fault);
    }
    await work.finish();
    expectSecondWorkerAlive("the end");
    // So that all the work, and not only what came before a random moment, must survive one.
    await deployment.cutPower();
    count("power");
    expect(figures["connections cut"]).toBeGreaterThan(0);

    const kept = await expectNothingLost(deployment, work);
    const crowdTurns = await expectNoDoubleClaim(deployment, work, KILLS > 3 ? 100 : 10);
    await expectSameInOtherDatabase(deployment);
    const calls = { modelCalls: model.requests.length, resumed: work.resumed };
    console.log(JSON.stringify({ on: database, ...figures, ...kept, ...calls, crowdTurns }));
  },
);
