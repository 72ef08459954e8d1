import { setTimeout as sleep } from "node:timers/promises";
import { db } from "../../lib/platform/db/client";
import { rewrittenCount } from "../../lib/trajectory/model/status";
import { countTurns } from "../../lib/turns/count-turns";
import { GOOD_REPLY, startModelServer } from "../../tests/support/model-server";
import { writeRuns } from "./import";
import { slowdown } from "./pages";
import type { Report } from "./report";
import type { Site } from "./site";

const [MORE_RUNS, MODEL_MS] = [15_000, 500];

/** Each job is given more than it can finish, and is cancelled once the pages have been timed. */
export async function measureBusyPages(
  site: Site,
  url: string,
  ids: string[],
  report: Report,
): Promise<void> {
  async function during(name: string, turnsDone: () => Promise<number>, ...command: string[]): Promise<void> {
    const { child, ended } = site.start(...command);
    const isAtWork = (): boolean => child.exitCode === null;
    try {
      while (isAtWork() && (await db().job.count({ where: { status: "running", kind: command[0] } })) === 0)
        await sleep(200);
      const [before, began] = [await turnsDone(), performance.now()];
      const ratio = await slowdown(url, ids, report);
      const pace = (performance.now() - began) / ((await turnsDone()) - before);
      if (!isAtWork()) throw new Error(`${name} ended before the pages were timed: ${(await ended).stderr}`);
      report.add(`pages during ${name}, times idle`, ratio);
      report.add(`${name} beside pages, ms a turn`, pace);
    } finally {
      child.kill();
      await ended;
    }
  }

  const imported = async (): Promise<number> => (await countTurns()).turns;
  const rewritten = async (): Promise<number> => rewrittenCount(await countTurns());
  await during(
    "an import",
    imported,
    "import",
    await writeRuns(site.folder, ids.length, MORE_RUNS),
    "--collection",
    "more",
  );
  const model = await startModelServer(() => sleep(MODEL_MS, GOOD_REPLY));
  const recipe = ["--provider", "openai", "--model", "m", "--base-url", model.baseUrl];
  await during(
    "a rewrite job",
    rewritten,
    "rewrite",
    "--collection",
    "more",
    "--concurrency",
    "32",
    ...recipe,
  ).finally(model.close);
}
