// Tokenizers are kept in the data folder under their names, so that a browser never names a path.
import { existsSync, readdirSync } from "node:fs";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { environment, homePath } from "../../platform/config";
import { describeError, FilmroomError } from "../../platform/errors";
import { writeFolder } from "../../platform/files";
import { hashOf } from "../../platform/hash";
import { loadStudent, OPTIONAL_FILES, TOKENIZER_FILES } from "./load-student";
import { ESTIMATE, type Student } from "./student";

const DOWNLOAD_TIMEOUT_MS = 120_000;

export const tokenizerFolder = (name: string): string => homePath("tokenizers", name);

export function listTokenizers(): string[] {
  const within = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith(".partial")) : [];
  return within(homePath("tokenizers")).flatMap((owner) =>
    within(homePath("tokenizers", owner)).map((name) => `${owner}/${name}`),
  );
}

export async function copyTokenizer(from: string, to: string): Promise<void> {
  for (const file of TOKENIZER_FILES)
    if (existsSync(path.join(from, file))) await copyFile(path.join(from, file), path.join(to, file));
}

/** Returns the tokenizer's new name, which depends on its content. */
export async function addTokenizerFolder(folder: string): Promise<string> {
  await loadStudent(folder);
  const contents = await Promise.all(
    TOKENIZER_FILES.map((file) => readFile(path.join(folder, file), "utf8").catch(() => "")),
  );
  const label = path
    .basename(path.resolve(folder))
    .replace(/[^\w.-]|^\W/g, "_")
    .slice(0, 60);
  const name = `local/${label}-${hashOf(contents).slice(0, 8)}`;
  await writeFolder(tokenizerFolder(name), (temporary) => copyTokenizer(folder, temporary));
  return name;
}

// Loading one takes about a second, and a preview asks at every change.
let last: { folder: string; student: Student } | undefined;

/** With no folder, tokens are estimated. */
export async function studentIn(folder: string | null): Promise<Student> {
  if (folder === null) return ESTIMATE;
  if (last?.folder !== folder) last = { folder, student: await loadStudent(folder) };
  return last.student;
}

/** With no name, tokens are estimated. */
export const studentNamed = (name: string | undefined): Promise<Student> =>
  fetchTokenizer(name).then(studentIn);

/** Gives a tokenizer's folder, and downloads it from the Hub on first use. */
export async function fetchTokenizer(name: string | undefined): Promise<string | null> {
  if (name === undefined) return null;
  if (!existsSync(tokenizerFolder(name)))
    await writeFolder(tokenizerFolder(name), async (temporary) => {
      for (const file of TOKENIZER_FILES) await download(name, file, temporary);
      await loadStudent(temporary);
    });
  return tokenizerFolder(name);
}

async function download(name: string, file: string, folder: string): Promise<void> {
  const { HF_ENDPOINT = "https://huggingface.co", HF_TOKEN } = environment();
  const request = {
    headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined,
    signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS),
  };
  const response = await fetch(
    `${HF_ENDPOINT.replace(/\/+$/, "")}/${name}/resolve/main/${file}`,
    request,
  ).catch((cause: Error) => {
    throw new FilmroomError(
      "unavailable",
      `The Hub could not be reached for ${name}: ${describeError(cause.cause ?? cause)}`,
      { cause },
    );
  });
  if (response.ok) return writeFile(path.join(folder, file), Buffer.from(await response.arrayBuffer()));
  if (!OPTIONAL_FILES.includes(file) || response.status >= 429)
    throw new FilmroomError(
      "not-found",
      `The Hub answered ${response.status} for ${name}'s ${file}. Check the name, and for a gated model, set HF_TOKEN.`,
    );
}
