import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { stripVTControlCharacters } from "node:util";

const TAIL_BYTES = 32 * 1024;

/** Fills a folder beside its place and moves it in, so that it is either whole or absent. The first to finish wins. */
export async function writeFolder<Result>(
  folder: string,
  fill: (temporary: string) => Promise<Result>,
): Promise<Result> {
  const temporary = `${folder}.${randomUUID()}.partial`;
  await mkdir(temporary, { recursive: true });
  try {
    const result = await fill(temporary);
    await rename(temporary, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
    return result;
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

export async function writeJsonLines(
  file: string,
  rows: AsyncIterable<unknown>,
): Promise<{ rows: number; sha256: string }> {
  const hash = createHash("sha256");
  let count = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const row of rows) {
      // JSON allows these raw, but Python's splitlines() and others take them for line ends.
      const line = `${JSON.stringify(row).replace(/[\u0085\u2028\u2029]/g, unicodeEscape)}\n`;
      hash.update(line);
      count++;
      yield line;
    }
  }
  await pipeline(lines(), createWriteStream(file, { flush: true }));
  return { rows: count, sha256: hash.digest("hex") };
}

export async function* readLines(file: string): AsyncGenerator<string> {
  const input = createReadStream(file);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}

export async function* readJsonLines(file: string): AsyncGenerator<unknown> {
  for await (const line of readLines(file)) yield JSON.parse(line);
}

/** The end of a log, or nothing if it has not begun. */
export async function fileTail(location: string): Promise<string> {
  const file = await open(location).catch(() => null);
  if (!file) return "";
  try {
    const start = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(TAIL_BYTES), 0, TAIL_BYTES, start);
    const text = stripVTControlCharacters(buffer.toString("utf8", 0, bytesRead));
    return start > 0 ? `…${text}` : text;
  } finally {
    await file.close();
  }
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
