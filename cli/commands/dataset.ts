import { Option, type Command } from "commander";
import { datasetJob } from "@/lib/datasets/dataset-jobs";
import { freezeDataset } from "@/lib/datasets/freeze-dataset";
import { getDataset } from "@/lib/datasets/read-datasets";
import {
  datasetNameSchema,
  datasetSettingsSchema,
  INCLUDES,
  TARGETS,
  WEIGHTS,
} from "@/lib/datasets/settings";
import { previewDataset } from "@/lib/datasets/turn-choices";
import { parseInput } from "@/lib/platform/errors";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { plural } from "@/lib/platform/text/plural";
import { collectionOption, number, parsedBy, teacherOption } from "../options";
import { print, warn } from "../output";
import { runHere, withDatabase } from "../run";

export function dataset(program: Command): void {
  program
    .command("dataset")
    .description("work with datasets")
    .command("create")
    .description("freeze a dataset; the same name again makes its next version")
    .argument("<name>", "what to call it", parsedBy(datasetNameSchema))
    .addOption(collectionOption())
    .addOption(teacherOption())
    .addOption(new Option("--target <target>", "the words to train on (default: react)").choices(TARGETS))
    .addOption(
      new Option(
        "--include <turns>",
        "which carry loss (default: approved for react, all for original)",
      ).choices(INCLUDES),
    )
    .addOption(new Option("--weights <weights>", "of samples (default: uniform)").choices(WEIGHTS))
    .option("--window <k>", "turns in a sample (default: 6)", number)
    .option("--stride <s>", "turns between the starts of samples (default: 3)", number)
    .option("--validation <fraction>", "share of tournaments or tasks set aside (default: 0.1)", number)
    .option("--seed <n>", "of that split (default: 0)", number)
    .option("--filter-approvals", "count the approval of a whole filter as an approval")
    .option("--keep-invalid", "keep rounds whose submission was invalid")
    .option("--keep-secrets", "do not mask likely keys and tokens")
    .action(
      (name: string, { collection, teacher, ...options }: { collection?: string; teacher?: string }) => {
        const settings = parseInput(datasetSettingsSchema, {
          ...options,
          selection: { collection, teacher },
        });
        return withDatabase(async () => {
          const { id, version, jobId } = await freezeDataset(name, settings, { runner: "command" });
          await runHere(jobId, "Freezing trajectories");
          await jobResult(datasetJob, jobId);
          const counts = (await getDataset({ id })).manifest?.counts;
          const { invalidTurns } = await previewDataset(settings);
          if (invalidTurns > 0)
            warn(
              `Left out ${plural(invalidTurns, "turn")} of rounds with an invalid submission; --keep-invalid keeps them.`,
            );
          if (counts?.validation === 0 && settings.validation > 0)
            warn("There is no validation split: that needs two tournaments or tasks.");
          print(
            { name, version, ...counts },
            () => `Froze "${name}", version ${version}: ${plural(counts?.samples ?? 0, "sample")}.`,
          );
        });
      },
    );
}
