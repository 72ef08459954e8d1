import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { stripVTControlCharacters } from "node:util";

const TAIL_BYTES = 32 * 1024;
// Many lines' worth, so that the disk and the processor do not wait for each other.
const BUFFER_BYTES = 1024 * 1024;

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

interface Written {
  rows: number;
  sha256: string;
}

export async function writeLines(file: string, lines: AsyncIterable<string>): Promise<Written> {
  const hash = createHash("sha256");
  let rows = 0;
  async function* bytes(): AsyncGenerator<Buffer> {
    for await (const line of lines) {
      const encoded = Buffer.from(`${line}\n`);
      hash.update(encoded);
      rows++;
      yield encoded;
    }
  }
  await pipeline(bytes(), createWriteStream(file, { flush: true, highWaterMark: BUFFER_BYTES }));
  return { rows, sha256: hash.digest("hex") };
}

export function writeJsonLines(file: string, rows: AsyncIterable<unknown>): Promise<Written> {
  async function* lines(): AsyncGenerator<string> {
    // JSON allows these raw, but Python's splitlines() and others take them for line ends.
    for await (const row of rows) yield JSON.stringify(row).replace(/[\u0085\u2028\u2029]/g, unicodeEscape);
  }
  return writeLines(file, lines());
}

export async function* readLines(file: string): AsyncGenerator<string> {
  const input = createReadStream(file, { highWaterMark: BUFFER_BYTES / 4 });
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
