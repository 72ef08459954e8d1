import { importFiles } from "../ingest/import-files";
import type { ImportReport } from "../ingest/import-report";
import { ImportWriter } from "../ingest/import-writer";
import { discardUpload, uploadedFiles } from "../ingest/uploads";
import { handle, type JobContext } from "../platform/jobs/job-type";
import { packagePath } from "../platform/package-path";
import { importRewrites } from "../rewrite/import-rewrites";
import { importJob, type ImportRequest } from "./start-import";
import { storeBatch } from "./store-batch";

const EXAMPLE = { name: "Example: BattleSnake", isExample: true };

export const importHandler = handle(importJob, runImport, async (request) => {
  if (request.from === "upload") await discardUpload(request.uploadId);
});

async function runImport(request: ImportRequest, job: JobContext): Promise<ImportReport> {
  if (request.from === "example") return importExample(job);
  const writer = new ImportWriter({ name: request.collection }, storeBatch);
  if (request.from === "paths") {
    return importFiles(
      request.paths.map((location) => ({ path: location, location, named: true })),
      writer,
      job,
    );
  }
  return importFiles(await uploadedFiles(request.uploadId), writer, job);
}

async function importExample(job: JobContext): Promise<ImportReport> {
  const folder = "examples/battlesnake";
  const report = await importFiles(
    [{ path: folder, location: packagePath(folder), named: true }],
    new ImportWriter(EXAMPLE, storeBatch),
    job,
  );
  const rewrites = "examples/rewrites.jsonl";
  const { failed } = await importRewrites(packagePath(rewrites));
  report.failed.push(
    ...failed.map(({ line, reason }) => ({ file: rewrites, reason: `Line ${line}: ${reason}` })),
  );
  return report;
}
