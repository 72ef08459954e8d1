import { Option, type Command } from "commander";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { datasetJob } from "@/lib/datasets/dataset-jobs";
import { COMMAND_FORMS, exportOptionsSchema } from "@/lib/datasets/export/export-options";
import { EXPORT_FORMAT_NAMES } from "@/lib/datasets/export/formats";
import { startExport } from "@/lib/datasets/freeze-dataset";
import { getDataset } from "@/lib/datasets/read-datasets";
import { describeError, FilmroomError } from "@/lib/platform/errors";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { ordinal } from "../options";
import { print, warn } from "../output";
import { runHere, withDatabase } from "../run";

interface Options {
  out: string;
  datasetVersion?: number;
  force?: boolean;
}

const noticeSchema = z.object({ conversion: z.string().nullable() });

export function exportCommand(program: Command): void {
  program
    .command("export")
    .description("write a frozen dataset's files")
    .argument("<name>", "the dataset")
    .addOption(new Option("--format <format>").choices(EXPORT_FORMAT_NAMES).default("messages"))
    .addOption(new Option("--commands <form>", "of shell commands").choices(COMMAND_FORMS).default("source"))
    .option("--drop-weights", "export to a format that has no sample weights")
    .requiredOption("--out <dir>", "the folder to write them in")
    .option("--dataset-version <n>", "default: the latest", ordinal)
    .option("--force", "overwrite files that are not an earlier export's")
    .action((name: string, { out, datasetVersion, force, ...options }: Options) =>
      withDatabase(async () => {
        const dataset = await getDataset({ name, version: datasetVersion });
        const jobId = await startExport(dataset, {
          runner: "command",
          exporting: exportOptionsSchema.parse(options),
        });
        await runHere(jobId, "Exporting samples");
        const written = (await jobResult(datasetJob, jobId)).files;
        if (!force) await requireNothingOverwritten(out, written);
        const files = await copyInto(path.resolve(out), written);
        const { conversion } = noticeSchema.parse(
          JSON.parse(await readFile(path.join(out, "manifest.json"), "utf8")),
        );
        if (conversion) warn(conversion);
        print({ files }, () => files.join("\n"));
      }),
    );
}

/** An export has a README.md, and so has the folder that someone runs `--out .` in. */
async function requireNothingOverwritten(folder: string, files: string[]): Promise<void> {
  const clash = files.map((file) => path.join(folder, path.basename(file))).find((file) => existsSync(file));
  const manifest = await readFile(path.join(folder, "manifest.json"), "utf8").catch(() => "");
  if (!clash || manifest.includes('"contentHash"')) return;
  throw new FilmroomError(
    "conflict",
    `${clash} is there already, and is not from an export. Choose another folder, or add --force.`,
  );
}

async function copyInto(folder: string, files: string[]): Promise<string[]> {
  const copyOf = (file: string): string => path.join(folder, path.basename(file));
  try {
    await mkdir(folder, { recursive: true });
    for (const file of files) await copyFile(file, copyOf(file));
  } catch (cause) {
    throw new FilmroomError("unavailable", `Could not write to ${folder}: ${describeError(cause)}`, {
      cause,
    });
  }
  return files.map(copyOf);
}
