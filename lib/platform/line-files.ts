// Files of lines, read and written a megabyte at a time, since a dataset's can be many gigabytes.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, type FileHandle } from "node:fs/promises";

const CHUNK_BYTES = 2 ** 20;
const SYNC_EVERY_BYTES = 64 * 2 ** 20;
const NEWLINE = 0x0a;
/** JSON allows these raw, but Python's splitlines() and others take them for line ends. */
const OTHER_LINE_ENDS = { "\u0085": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029" };

export interface WrittenFile {
  rows: number;
  sha256: string;
}

/** Whole lines as UTF-8, each with its line end. */
export interface Chunk {
  bytes: Uint8Array;
  rows: number;
}

export function jsonLine(row: unknown): string {
  let line = JSON.stringify(row);
  for (const [raw, escaped] of Object.entries(OTHER_LINE_ENDS)) line = line.replaceAll(raw, escaped);
  return line;
}

export function chunkOf(lines: string[]): Chunk {
  const bytes = Buffer.allocUnsafeSlow(lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0));
  let end = 0;
  for (const line of lines) end = bytes.writeUInt8(NEWLINE, end + bytes.write(line, end));
  return { bytes, rows: lines.length };
}

export function* linesIn({ buffer, byteOffset, length }: Uint8Array): Generator<string> {
  const bytes = Buffer.from(buffer, byteOffset, length);
  for (let start = 0; start < length;) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? length : found;
    yield bytes.toString("utf8", start, end);
    start = end + 1;
  }
}

/** A file that is being filled. It is complete, and on the disk, once `finish` returns. */
export class ChunkWriter {
  private readonly hash = createHash("sha256");
  private rows = 0;
  private unsynced = 0;
  private syncing: Promise<void> = Promise.resolve();

  constructor(private readonly handle: FileHandle) {}

  async add({ bytes, rows }: Chunk): Promise<void> {
    const writing = this.handle.appendFile(bytes);
    this.hash.update(bytes);
    this.rows += rows;
    await writing;
    if ((this.unsynced += bytes.length) < SYNC_EVERY_BYTES) return;
    // The disk works while the next lines are made, so little is left to wait for at the end.
    await this.syncing;
    [this.syncing, this.unsynced] = [this.handle.datasync(), 0];
    // A failure is thrown where it is next awaited.
    this.syncing.catch(() => undefined);
  }

  async finish(): Promise<WrittenFile> {
    await this.syncing;
    await this.handle.sync();
    return { rows: this.rows, sha256: this.hash.digest("hex") };
  }
}

export async function withChunkWriter<Result>(
  file: string,
  work: (writer: ChunkWriter) => Promise<Result>,
): Promise<Result> {
  const handle = await open(file, "w");
  return work(new ChunkWriter(handle)).finally(() => handle.close());
}

export function writeLines(file: string, lines: AsyncIterable<string>): Promise<WrittenFile> {
  return withChunkWriter(file, async (writer) => {
    const waiting: string[] = [];
    let length = 0;
    for await (const line of lines) {
      waiting.push(line);
      if ((length += line.length) < CHUNK_BYTES) continue;
      await writer.add(chunkOf(waiting.splice(0)));
      length = 0;
    }
    await writer.add(chunkOf(waiting));
    return writer.finish();
  });
}

export function writeJsonLines(file: string, rows: AsyncIterable<unknown>): Promise<WrittenFile> {
  async function* lines(): AsyncGenerator<string> {
    for await (const row of rows) yield jsonLine(row);
  }
  return writeLines(file, lines());
}

/** A file's bytes, in pieces that hold whole lines. */
export async function* readChunks(file: string): AsyncGenerator<Uint8Array> {
  let unfinished: Buffer[] = [];
  for await (const read of createReadStream(file, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    const end = read.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...unfinished, read.subarray(0, end)]);
      unfinished = [];
    }
    if (end < read.length) unfinished.push(read.subarray(end));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}

export async function* readLines(file: string): AsyncGenerator<string> {
  for await (const chunk of readChunks(file)) yield* linesIn(chunk);
}

export async function* readJsonLines(file: string): AsyncGenerator<unknown> {
  for await (const line of readLines(file)) yield JSON.parse(line);
}
