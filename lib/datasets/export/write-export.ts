import { writeFile } from "node:fs/promises";
import path from "node:path";
import { FilmroomError } from "../../platform/errors";
import { writeFolder } from "../../platform/files";
import type { JobContext } from "../../platform/jobs/job-type";
import type { WrittenFile } from "../../platform/line-files";
import { maskSecrets } from "../../platform/secrets/masker";
import { exportFolder } from "../dataset-files";
import type { Manifest } from "../manifest";
import type { Dataset } from "../read-datasets";
import { frozenTokenizerFolder, readSampleChunks } from "../samples/read-samples";
import { SPLITS, type Split } from "../samples/split";
import { studentIn } from "../student/tokenizers";
import { datasetThreads } from "../threads";
import { commandConversion } from "./convert-commands";
import { datasetCard } from "./dataset-card";
import { MANIFEST_FILE, manifestText } from "./export-manifest";
import type { ExportOptions } from "./export-options";
import { formatFor, rowsOf, type Exported } from "./export-rows";
import { EXPORT_FORMATS } from "./formats";
import { writeJsonRows } from "./json-rows";

// A trainer's own template may differ from the student's by a default system prompt.
const LENGTH_MARGIN = 256;

export function requireWeightsKept(
  { settings }: Pick<Dataset, "settings">,
  { format, dropWeights }: ExportOptions,
): void {
  const { label, carriesWeights } = EXPORT_FORMATS[format];
  if (settings.weights === "quality" && !carriesWeights && !dropWeights)
    throw new FilmroomError(
      "conflict",
      `${label} has no sample weights, so this dataset's quality weights would be lost. Choose another format, or export without them (--drop-weights).`,
    );
}

/** Reads only the frozen files, so it gives the same bytes whatever has happened since. */
export async function writeExport(
  dataset: Dataset,
  manifest: Manifest,
  options: ExportOptions,
  { signal, progress }: JobContext,
): Promise<void> {
  const { id, version, createdAt, settings } = dataset;
  // Samples are masked when they are cut. Names and searches can hold a secret too.
  const shown = maskSecrets({ dataset, manifest });
  const [hasStudent, tokenizerFolder] = [!!settings.student, frozenTokenizerFolder(dataset)];
  const [format, student] = [formatFor(options, hasStudent), await studentIn(tokenizerFolder)];
  const conversion = commandConversion(options.commands, format.needsFences?.(student));
  const extension = format.container?.extension ?? "jsonl";
  const request = { options, hasStudent, tokenizerFolder };
  const threads = datasetThreads(tokenizerFolder !== null);
  Object.assign(progress, { total: manifest.counts.samples, done: 0 });

  let longest = 0;
  async function* exported<Rows>(
    split: Split,
    make: (chunk: Uint8Array) => Promise<Exported<Rows>>,
  ): AsyncGenerator<Rows> {
    for await (const some of threads.map(readSampleChunks(id, split), make)) {
      signal.throwIfAborted();
      longest = Math.max(longest, some.longest);
      conversion.include(some.converted);
      progress.done += some.samples;
      yield some.rows;
    }
  }

  async function* objectsOf(split: Split): AsyncGenerator<object> {
    for await (const rows of exported(split, (chunk) => rowsOf({ ...request, chunk }))) yield* rows;
  }

  function write(file: string, split: Split): Promise<WrittenFile> {
    if (format.container) return format.container.write(file, objectsOf(split));
    const encode = (chunk: Uint8Array) => threads.run("jsonRowsOf", { ...request, chunk }, chunk.length);
    return writeJsonRows(file, exported(split, encode), format);
  }

  await writeFolder(exportFolder(id, options), async (folder) => {
    const files: Record<string, WrittenFile> = {};
    try {
      for (const split of SPLITS)
        files[`${split}.${extension}`] = await write(
          path.join(/* turbopackIgnore: true */ folder, `${split}.${extension}`),
          split,
        );
    } finally {
      await threads.close();
    }
    if (manifest.counts.train < (format.fewestRows ?? 0))
      throw new FilmroomError(
        "conflict",
        `${format.label} needs at least ${format.fewestRows} training rows, and this dataset has ${manifest.counts.train}.`,
      );

    const written = {
      model:
        settings.tokenizer && !settings.tokenizer.startsWith("local/") ? settings.tokenizer : "YOUR_MODEL",
      maxLength: Math.ceil(longest / LENGTH_MARGIN + 1) * LENGTH_MARGIN,
      hasValidation: manifest.counts.validation > 0,
      hasTokenizer: student.encode !== null,
    };
    const described = {
      name: shown.dataset.name,
      version,
      parentVersion: dataset.parentVersion ?? undefined,
      format: options.format,
      commands: options.commands,
      conversion: conversion.describe(),
      createdAt,
      settings: shown.dataset.settings,
      ...shown.manifest,
      files,
    };
    const others = {
      ...format.configs?.(written),
      "README.md": datasetCard(shown.dataset, shown.manifest, {
        format,
        extension,
        conversion: described.conversion,
      }),
    };
    for (const [file, content] of Object.entries(others)) await writeFile(path.join(folder, file), content);
    await writeFile(path.join(folder, MANIFEST_FILE), manifestText(described, others));
  });
}
