import { refreshDerived } from "../checks/refresh-derived";
import { db } from "../platform/db/client";
import type { JobContext } from "../platform/jobs/job-type";
import { FileImporter } from "./file-importer";
import type { InputFile } from "./files/input-file";
import { withScratchFolder } from "./files/scratch";
import { walk } from "./files/walk";
import { reportFailure, reportSkipped, type ImportReport } from "./import-report";
import { ReportCollector } from "./outcomes/collect-reports";
import { matchReports } from "./outcomes/match-reports";
import { compareNewRuns } from "./same-run/compare-new";
import { markStored } from "./same-run/mark-stored";
import { ImportWriter, type TargetCollection } from "./store/import-writer";

/**
 * Imports every trajectory, tournament and report of outcomes in the given files, folders and archives. A bad file is reported, and the
 * rest still load. Without a job, the import reports no progress and cannot be cancelled.
 */
export async function importFiles(
  files: (string | InputFile)[],
  collection: TargetCollection,
  job?: JobContext,
): Promise<ImportReport> {
  const signal = job?.signal ?? new AbortController().signal;
  const progress = job?.progress ?? { done: 0, total: 0 };
  const starts = files.map((file) =>
    typeof file === "string" ? { path: file, location: file, named: true } : file,
  );
  const writer = new ImportWriter({ jobId: job?.id, ...collection });
  const { report } = writer;
  const reports = new ReportCollector(starts.map(({ path }) => path));
  const importer = new FileImporter(writer, reports, signal);
  let [found, finished] = [0, 0];
  const onFound = (bytes: number): void => void (progress.total = Math.ceil((found += bytes) / 1000));
  const reached = (bytes: number): void => void (progress.done = Math.ceil(bytes / 1000));

  await markStored(signal);
  await withScratchFolder(async (scratch) => {
    for (const start of starts) {
      for await (const { file, problem, skipped, isArchiveEnd, bytes = 0 } of walk(start, {
        scratch,
        signal,
        onFound,
      })) {
        let read = 0;
        if (isArchiveEnd) await importer.flush();
        else if (problem) await importer.fail(file, undefined, problem);
        else if (skipped) reportSkipped(report, file.path);
        else await importer.importFile(file, (size) => reached(finished + Math.min(bytes, (read += size))));
        reached((finished += bytes));
      }
    }
    await importer.flush();
    report.nearCopies = await compareNewRuns(signal);
  }).finally(async () => {
    await importer.close();
    // Even a cancelled import may have given stored trajectories their arena or their tournament's rounds.
    await refreshDerived();
  });

  // After the comparison, which gives some runs their tasks.
  report.outcomes = await applyReports(reports, writer);
  if (report.outcomes.changed > 0) await refreshDerived();

  if (!importer.foundAnything && report.failed.length === 0) {
    for (const { path } of starts) reportFailure(report, path, "There is no trajectory or tournament here.");
  }
  return report;
}

async function applyReports(
  reports: ReportCollector,
  writer: ImportWriter,
): Promise<ImportReport["outcomes"]> {
  const named = await db().collection.findUnique({ where: { name: writer.report.collection } });
  const reportIds = await reports.store(writer.collectionId ?? named?.id);
  const outcomes = await matchReports({
    reportIds,
    collectionId: writer.collectionId ?? null,
    importedPaths: reportIds.length > 0 ? await writer.importedPaths() : undefined,
  });
  // A report that comes before its runs waits in their collection, which is what will tie it to them.
  const waiting = outcomes.reports.filter(({ id, status }) => status === "waiting" && reportIds.includes(id));
  if (waiting.length > 0)
    await db().outcomeReport.updateMany({
      where: { id: { in: waiting.map(({ id }) => id) } },
      data: { collectionId: await writer.ensureCollection() },
    });
  return outcomes;
}
