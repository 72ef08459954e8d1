import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";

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

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
