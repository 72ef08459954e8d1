import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import yauzl from "yauzl";
import type { z } from "zod";
import { getDataset } from "../datasets/read-datasets";
import { db } from "../platform/db/client";
import { describeError, FilmroomError } from "../platform/errors";
import { syncTree, writeFolder } from "../platform/files";
import { getRun, type TrainingRun } from "./read-runs";
import { resultFileSchema, storedResultSchema } from "./result";
import { runPath } from "./run-files";

// Nothing else is unpacked, so no name in an archive can choose where a file goes.
const ADAPTER_FILES = ["adapter_config.json", "adapter_model.safetensors", "README.md"];
const [MAX_FILE_BYTES, MAX_RESULT_BYTES] = [8 * 2 ** 30, 64 * 2 ** 20];

type Open = (name: string, most: number) => Promise<NodeJS.ReadableStream>;

/** Imports the trainer's `results.zip`, and returns its training run. If `expected` is given, it must be that one. */
export async function storeResults(archive: string, expected?: string): Promise<TrainingRun> {
  const { config, notices, steps, ...result } = await withArchive(archive, async (open) => {
    const file = resultFileSchema.parse(await json(await open("result.json", MAX_RESULT_BYTES)));
    await requireOwnRun(file.config, expected);
    await writeFolder(runPath(file.config.run, "adapter"), async (folder) => {
      for (const name of ADAPTER_FILES)
        await pipeline(
          await open(`adapter/${name}`, MAX_FILE_BYTES),
          createWriteStream(path.join(/* turbopackIgnore: true */ folder, name), { flush: true }),
        );
    });
    return file;
  });
  const runId = config.run;
  await syncTree(runPath(runId, "log.txt"));
  // The trainer saw only a local model's path, which is not the model's name.
  const { model } = (await getRun(runId)).settings;
  const isSameFolder = model === `local/${path.basename(config.settings.model)}`;
  const settings = isSameFolder ? { ...config.settings, model } : config.settings;
  await db().$transaction(async (tx) => {
    await tx.runStep.deleteMany({ where: { runId } });
    await tx.runStep.createMany({ data: steps.map((step) => ({ ...step, runId })) });
    const job = { update: { done: steps.length, total: steps.length } };
    const data = {
      result: storedResultSchema.parse(result),
      settings,
      notices,
      phase: null,
      secondsLeft: null,
      job,
    };
    await tx.run.update({ where: { id: runId }, data });
  });
  for (const part of ["bundle", "output", "results.zip"] as const)
    await rm(runPath(runId, part), { recursive: true, force: true });
  return getRun(runId);
}

async function requireOwnRun(
  { run: id, dataset }: z.infer<typeof resultFileSchema>["config"],
  expected = id,
): Promise<void> {
  if (id !== expected)
    throw new FilmroomError("conflict", `These are the results of run ${id}, and this is run ${expected}.`);
  const run = await getRun(id);
  if (run.result) throw new FilmroomError("conflict", `Run ${id} has its results already.`);
  if (dataset.contentHash !== (await getDataset({ id: run.dataset.id })).manifest?.contentHash)
    throw new FilmroomError("conflict", `These results were trained on other data than run ${id}'s dataset.`);
}

async function withArchive<Value>(archive: string, read: (open: Open) => Promise<Value>): Promise<Value> {
  let zip: yauzl.ZipFile | undefined;
  try {
    const opened = (zip = await yauzl.openPromise(archive, { autoClose: false }));
    if (opened.entryCount > 100) throw new Error("it holds too many files");
    const entries = new Map<string, yauzl.Entry>();
    for await (const entry of opened.eachEntry()) entries.set(entry.fileName, entry);
    return await read((name, most) => {
      const entry = entries.get(name);
      if (!entry) throw new Error(`it has no ${name}`);
      if (entry.uncompressedSize > most) throw new Error(`its ${name} is over ${most / 2 ** 20} MiB`);
      return opened.openReadStreamPromise(entry);
    });
  } catch (cause) {
    if (cause instanceof FilmroomError) throw cause;
    throw new FilmroomError(
      "conflict",
      `This could not be read as a run's results.zip: ${describeError(cause)}`,
      { cause },
    );
  } finally {
    zip?.close();
  }
}
