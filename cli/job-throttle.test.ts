import { expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/lib/platform/db/client";
import { PAGES_ACTIVE_FOR_MS } from "@/lib/platform/db/embedded/connection-scheduler";
import { shouldThrottleJobs } from "@/lib/platform/db/embedded/job-throttle";
import { openDatabase } from "@/lib/platform/db/open-database";
import { cliJson } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { steps, textRun } from "@/tests/support/runs";
import { serve } from "@/tests/support/serve";

test("on the embedded database, an import takes short steps once the pages are in use", async () => {
  const home = folderWith();
  vi.stubEnv("FILMROOM_HOME", home);
  const database = await openDatabase();
  onTestFinished(() => database.close());
  async function transactionsToImport(lengths: number[]) {
    await db().trajectory.deleteMany();
    const runs = Object.fromEntries(lengths.map((length) => [`${length}.json`, textRun(steps(length))]));
    expect((await cliJson(home, "import", folderWith(runs))).json.imported).toBe(lengths.length);
    return (await db().$queryRaw<unknown[]>`SELECT DISTINCT xmin::text FROM "Turn"`).length;
  }

  expect(await transactionsToImport([20, 21, 22])).toBe(1);

  const { url } = await serve(home);
  // What an open tab asks for on a timer is not use, so it keeps no throttle on.
  const { id } = await db().job.findFirstOrThrow();
  async function isThrottledAfterPolls() {
    for (const address of ["/api/status", `/api/jobs/${id}`])
      expect((await fetch(url + address)).status).toBe(200);
    return shouldThrottleJobs();
  }
  await expect.poll(isThrottledAfterPolls, { interval: 1000, timeout: 2 * PAGES_ACTIVE_FOR_MS }).toBe(false);

  const browsing = setInterval(() => void fetch(url).catch(() => undefined), 1000);
  onTestFinished(() => clearInterval(browsing));
  await expect.poll(shouldThrottleJobs).toBe(true);
  expect(await transactionsToImport([23, 24, 25])).toBe(3);
});
