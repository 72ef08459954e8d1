import { Argument, type Command } from "commander";
import { exampleNameSchema, type ExampleName } from "@/lib/import/example/examples";
import { importJob, startImport } from "@/lib/import/start-import";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { plural } from "@/lib/platform/text/plural";
import { print, warn } from "../output";
import { indexHere, runHere, withDatabase } from "../run";

export function example(program: Command): void {
  program
    .command("example")
    .description("load an example collection, with its rewrites")
    .addArgument(new Argument("[name]").choices(exampleNameSchema.options).default("bug-fixes"))
    .action((name: ExampleName) =>
      withDatabase(async () => {
        const jobId = await startImport({ from: "example", name }, "command");
        await runHere(jobId, "Loading the example");
        const report = await jobResult(importJob, jobId);
        for (const { file, reason } of report.failed) warn(`${file}: ${reason}`);
        print(report, () =>
          [
            `Loaded ${plural(report.imported, "new trajectory")} and ${plural(report.rewrites, "rewrite")} into "${report.collection}".`,
            name === "bug-fixes"
              ? "Next, see which were resolved by cheating: filmroom list --where 'outcome:resolved risk:edited-tests,looked-up-fix'"
              : "Next, see who won: filmroom tournaments",
          ].join("\n"),
        );
        if (report.failed.length > 0) process.exitCode = 1;
        await indexHere();
      }),
    );
}
