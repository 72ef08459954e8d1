import type { Command } from "commander";
import { startWorker } from "@/lib/platform/jobs/worker";
import { keepIndexed } from "@/lib/trajectory/search/index-job";
import { JOB_HANDLERS } from "@/lib/workflows/job-handlers";
import { warn } from "../output";
import { stopRequested, withDatabase } from "../run";

export function worker(program: Command): void {
  program
    .command("worker")
    .description("run the jobs that are started in the browser; `serve` includes one")
    .action(async () => {
      const stopped = stopRequested();
      await withDatabase(
        async () => {
          const stop = await startWorker(JOB_HANDLERS, keepIndexed);
          if (process.connected) process.send?.("ready");
          else warn("Waiting for jobs. Ctrl-C stops.");
          await stopped;
          await stop();
        },
        { backsUp: false },
      ).finally(() => process.connected && process.disconnect());
    });
}
