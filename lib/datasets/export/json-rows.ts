// `datasets` takes a JSON Lines file's columns and types from its first 10 MiB, and fails on a later row that adds to them.
import { rename, rm } from "node:fs/promises";
import {
  chunkOf,
  jsonLine,
  readLines,
  withChunkWriter,
  writeLines,
  type Chunk,
  type WrittenFile,
} from "../../platform/line-files";
import { isPlainObject } from "../../platform/text/map-strings";

const SAMPLED_BYTES = 10 * 2 ** 20;

export interface JsonRows extends Chunk {
  /** For each field and type, the first of these rows that has it, and the byte at which that row ends. */
  firstUses: Map<string, { row: number; end: number }>;
}

export function encodeRows(rows: object[]): JsonRows {
  const lines = rows.map(jsonLine);
  const firstUses: JsonRows["firstUses"] = new Map();
  let end = 0;
  for (const [row, line] of lines.entries()) {
    end += Buffer.byteLength(line) + 1;
    forEachField(rows[row], "", (field) => firstUses.has(field) || firstUses.set(field, { row, end }));
  }
  return { ...chunkOf(lines), firstUses };
}

/** Rows keep their order, unless one with a new field or type comes too late. Then all such rows go first. */
export async function writeJsonRows(
  file: string,
  chunks: AsyncIterable<JsonRows>,
  { keepsOrder = false } = {},
): Promise<WrittenFile> {
  const fields = new Set<string>();
  const novel = new Set<number>();
  let [position, bytes, isLate] = [0, 0, false];
  const written = await withChunkWriter(file, async (writer) => {
    for await (const chunk of chunks) {
      for (const [field, { row, end }] of chunk.firstUses) {
        if (fields.has(field)) continue;
        fields.add(field);
        novel.add(position + row);
        isLate ||= position + row > 0 && bytes + end > SAMPLED_BYTES;
      }
      position += chunk.rows;
      bytes += chunk.bytes.length;
      await writer.add(chunk);
    }
    return writer.finish();
  });
  if (!isLate || keepsOrder) return written;

  const unordered = `${file}.unordered`;
  await rename(file, unordered);
  async function* novelFirst(): AsyncGenerator<string> {
    for (const isNovel of [true, false]) {
      let at = 0;
      for await (const line of readLines(unordered)) if (novel.has(at++) === isNovel) yield line;
    }
  }
  return writeLines(file, novelFirst()).finally(() => rm(unordered));
}

function forEachField(value: unknown, path: string, visit: (field: string) => unknown): void {
  if (Array.isArray(value)) for (const item of value) forEachField(item, `${path}[]`, visit);
  else if (isPlainObject(value))
    for (const [key, item] of Object.entries(value)) forEachField(item, `${path}.${key}`, visit);
  else if (value !== undefined && value !== null)
    visit(`${path} ${Number.isInteger(value) ? "integer" : typeof value}`);
}
