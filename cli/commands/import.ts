import type { Command } from "commander";
import { statSync } from "node:fs";
import path from "node:path";
import { collectionNameSchema } from "@/lib/trajectory/model/inputs";
import type { ImportReport } from "@/lib/import/import-report";
import { importJob, startImport } from "@/lib/import/start-import";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { plural } from "@/lib/platform/text/plural";
import { parsedBy } from "../options";
import { print, warn } from "../output";
import { indexHere, runHere, withDatabase } from "../run";
import { reportLines } from "./outcomes";

export function importCommand(program: Command): void {
  program
    .command("import")
    .description("import trajectories, tournaments and reports of outcomes")
    .argument("<path...>", "files or folders")
    .option("--collection <name>", "default: the name of their folder", parsedBy(collectionNameSchema))
    .action((given: string[], options: { collection?: string }) =>
      withDatabase(async () => {
        const paths = given.map((one) => path.resolve(one));
        const collection = options.collection ?? folderName(paths);
        const jobId = await startImport({ from: "paths", collection, paths }, "command");
        await runHere(jobId, "Importing");
        const report = await jobResult(importJob, jobId);
        for (const { file, reason } of report.failed) warn(`${file}: ${reason}`);
        print(report, () => describe(report));
        if (report.failed.length > 0) process.exitCode = 1;
        await indexHere();
      }),
    );
}

/** The name of the nearest folder that holds them all. */
function folderName(paths: string[]): string {
  const folders = paths.map((one) =>
    statSync(one, { throwIfNoEntry: false })?.isDirectory() ? one : path.dirname(one),
  );
  let shared = folders[0] ?? "";
  while (folders.some((folder) => path.relative(shared, folder).split(path.sep)[0] === ".."))
    shared = path.dirname(shared);
  return path.basename(shared).trim().slice(0, 200) || "imported";
}

function describe(report: ImportReport): string {
  const { collection, imported, turns, tournaments, duplicates, attached, rewrites, withSecrets } = report;
  return [
    `Imported ${plural(imported, "trajectory")} (${plural(turns, "turn")}) and ${plural(tournaments, "tournament")} into "${collection}".`,
    duplicates > 0 && `The collection also holds ${plural(duplicates, "duplicate")}, each stored once.`,
    report.nearCopies > 0 &&
      `Excluded ${plural(report.nearCopies, "duplicate")} of other runs. \`filmroom list --where is:duplicate\` lists them.`,
    report.earlierParts > 0 &&
      `Joined ${plural(report.earlierParts, "shorter log")} to the run that each is an earlier part of.`,
    report.grown > 0 &&
      `${plural(report.grown, "stored trajectory")} grew, and kept the work on unchanged turns.`,
    report.setAside > 0 &&
      `The work on ${plural(report.setAside, "turn")} no longer counts. Excluded copies keep it, which \`filmroom list\` shows as duplicates.`,
    attached + rewrites > 0 &&
      `Added ${plural(rewrites, "rewrite")}; ${plural(attached, "run")} joined a trajectory that was already here.`,
    report.keptRewrites > 0 && `${plural(report.keptRewrites, "turn")} kept an approved or edited rewrite.`,
    withSecrets > 0 &&
      `Likely keys or tokens are in ${plural(withSecrets, "trajectory")}. Prompts and exports will mask them.`,
    report.outcomes.reports.length > 0 && `Reports set ${plural(report.outcomes.changed, "outcome")}.`,
    ...report.outcomes.reports.map((one) => reportLines(one)),
    ...report.warnings.map(
      ({ message, runs, file, line }) =>
        `Warning, in ${plural(runs, "run")}: ${message}\n  See ${file}, line ${line}.`,
    ),
    `${plural(report.passedOver, "other file")} skipped, ${report.failed.length + report.unlistedFailures} failed.`,
  ]
    .filter(Boolean)
    .join("\n");
}
