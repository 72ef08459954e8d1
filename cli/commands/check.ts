import type { Command } from "commander";
import { recheckJob, startRecheck } from "@/lib/checks/recheck";
import { switchableSchema } from "@/lib/checks/settings";
import { FilmroomError } from "@/lib/platform/errors";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { plural } from "@/lib/platform/text/plural";
import { parsedBy } from "../options";
import { print } from "../output";
import { runHere, withDatabase } from "../run";

export function check(program: Command): void {
  program
    .command("check")
    .description("run the checks again on every rewrite")
    .option("--off <check>", "first switch this check off", parsedBy(switchableSchema))
    .option("--on <check>", "first switch this check on", parsedBy(switchableSchema))
    .action(({ on, off }: { on?: string; off?: string }) => {
      if (on && off) throw new FilmroomError("invalid", "Switch one check at a time.");
      const name = on ?? off;
      return withDatabase(async () => {
        const jobId = await startRecheck(
          "command",
          name === undefined ? undefined : { name, isOn: name === on },
        );
        await runHere(jobId, "Checking");
        const result = await jobResult(recheckJob, jobId);
        print(result, () => `Checked ${plural(result.checked, "trajectory")}.`);
      });
    });
}
