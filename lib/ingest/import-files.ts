import type { JobContext } from "../platform/jobs/job-type";
import { FileImporter } from "./file-importer";
import type { InputFile } from "./files/input-file";
import { walk } from "./files/walk";
import { reportFailure, reportPassedOver, type ImportReport } from "./import-report";
import type { ImportWriter } from "./import-writer";
import { withScratchFolder } from "./scratch";

/** Imports every trajectory and tournament under the paths. A bad file is reported, and the rest still load. */
export async function importFiles(
  starts: InputFile[],
  writer: ImportWriter,
  { signal, progress }: JobContext,
): Promise<ImportReport> {
  const { report } = writer;
  const importer = new FileImporter(writer, signal);
  // Each path counts as one file until it has been listed.
  Object.assign(progress, { total: starts.length, done: 0 });
  const onFound = (count: number): void => void (progress.total += count);

  await withScratchFolder(async (scratch) => {
    for (const start of starts) {
      progress.total--;
      for await (const { file, problem, passedOver } of walk(start, { scratch, signal, onFound })) {
        if (problem) reportFailure(report, file.path, problem);
        else if (passedOver) reportPassedOver(report, file.path);
        else await importer.importFile(file);
        progress.done++;
      }
    }
  });
  await writer.flush();

  if (!importer.foundAnything && report.failed.length === 0) {
    for (const { path } of starts) reportFailure(report, path, "There is no trajectory or tournament here.");
  }
  return report;
}
