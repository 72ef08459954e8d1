import path from "node:path";
import { handle } from "../platform/jobs/job-type";
import { exportedFiles, exportFolder } from "./dataset-files";
import { datasetJob } from "./dataset-jobs";
import { getDataset } from "./read-datasets";
import { writeExport } from "./export/write-export";
import { writeSamples } from "./write-samples";

export const datasetHandler = handle(datasetJob, async ({ datasetId, exporting }, job) => {
  const dataset = await getDataset({ id: datasetId });
  const manifest = dataset.manifest ?? (await writeSamples(dataset, job));
  if (!exporting) return { files: [] };
  if (exportedFiles(datasetId, exporting).length === 0) await writeExport(dataset, manifest, exporting, job);
  return {
    files: exportedFiles(datasetId, exporting).map((name) =>
      path.join(exportFolder(datasetId, exporting), name),
    ),
  };
});
