import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { FilmroomError } from "../platform/errors";
import { readJsonLines, writeFolder, writeJsonLines } from "../platform/files";
import { handle, type JobContext } from "../platform/jobs/job-type";
import { datasetCard } from "./dataset-card";
import { exportedFiles, exportFolder, samplesFolder } from "./dataset-files";
import { datasetJob } from "./dataset-jobs";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS, type ExportFormat } from "./formats";
import type { Manifest } from "./manifest";
import { getDataset, type Dataset } from "./read-datasets";
import { sampleSchema } from "./sample";
import { SPLITS } from "./split";
import { writeSamples } from "./write-samples";

export const datasetHandler = handle(datasetJob, async ({ datasetId, format }, job) => {
  const dataset = await getDataset({ id: datasetId });
  const manifest = dataset.manifest ?? (await writeSamples(dataset, job));
  if (!format) return { files: [] };
  if (exportedFiles(datasetId, format).length === 0)
    await writeExport(dataset, manifest, z.enum(EXPORT_FORMAT_NAMES).parse(format), job);
  return {
    files: exportedFiles(datasetId, format).map((name) => path.join(exportFolder(datasetId, format), name)),
  };
});

/** Reads only the frozen files, so it gives the same bytes whatever has happened since. */
async function writeExport(
  dataset: Dataset,
  manifest: Manifest,
  format: ExportFormat,
  { signal, progress }: JobContext,
): Promise<void> {
  const { id, name, version, createdAt, settings } = dataset;
  if (!existsSync(samplesFolder(id))) {
    throw new FilmroomError(
      "not-found",
      `This dataset's samples are not in ${samplesFolder(id)}. Is FILMROOM_HOME the folder that it was frozen in?`,
    );
  }
  Object.assign(progress, { total: manifest.counts.samples, done: 0 });

  async function* rowsOf(file: string): AsyncGenerator<unknown> {
    for await (const sample of readJsonLines(path.join(samplesFolder(id), file))) {
      signal.throwIfAborted();
      yield EXPORT_FORMATS[format](sampleSchema.parse(sample));
      progress.done++;
    }
  }

  await writeFolder(exportFolder(id, format), async (folder) => {
    const files: Record<string, { rows: number; sha256: string }> = {};
    for (const file of SPLITS.map((split) => `${split}.jsonl`))
      files[file] = await writeJsonLines(path.join(folder, file), rowsOf(file));
    const described = { name, version, format, createdAt, settings, ...manifest, files };
    await writeFile(path.join(folder, "manifest.json"), `${JSON.stringify(described, null, 2)}\n`);
    await writeFile(path.join(folder, "README.md"), datasetCard(dataset, manifest));
  });
}
