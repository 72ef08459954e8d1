import { handle, type JobContext } from "../platform/jobs/job-type";
import { importExample } from "./example/import-example";
import { importFiles } from "./import-files";
import type { ImportReport } from "./import-report";
import { importJob, type ImportRequest } from "./start-import";
import { discardUpload, uploadedFiles } from "./uploads";

export const importHandler = handle(importJob, runImport, async (request) => {
  if (request.from === "upload") await discardUpload(request.uploadId);
});

async function runImport(request: ImportRequest, job: JobContext): Promise<ImportReport> {
  if (request.from === "example") return importExample(request.name, job);
  const files = request.from === "paths" ? request.paths : await uploadedFiles(request.uploadId);
  return importFiles(files, { name: request.collection }, job);
}
