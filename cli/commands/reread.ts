import type { Command } from "commander";
import { rereadJob, startReread, type RereadReport } from "@/lib/import/reread/start-reread";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { plural } from "@/lib/platform/text/plural";
import { print, warn } from "../output";
import { indexHere, runHere, withDatabase } from "../run";

export function reread(program: Command): void {
  program
    .command("reread")
    .description("read again the stored sources that an earlier version read")
    .action(() =>
      withDatabase(async () => {
        const jobId = await startReread("command");
        await runHere(jobId, "Reading");
        const report = await jobResult(rereadJob, jobId);
        for (const { trajectory, reason } of report.failed) warn(`${trajectory} stays as it was: ${reason}`);
        print(report, () => describe(report));
        if (report.failed.length > 0) process.exitCode = 1;
        await indexHere();
      }),
    );
}

function describe({
  read,
  changed,
  retired,
  separated,
  setAside,
  changes,
  unlistedChanges,
}: RereadReport): string {
  return [
    ...changes.map(({ trajectory, name, change }) => `${trajectory} (${name}): ${change}`),
    unlistedChanges > 0 && `And ${plural(unlistedChanges, "more change")}.`,
    `Read ${plural(read, "trajectory")} again: ${changed} changed, ${retired} excluded as copies, ${separated} separated.`,
    setAside > 0 && `The work on ${plural(setAside, "turn")} was set aside, as listed above.`,
  ]
    .filter(Boolean)
    .join("\n");
}
