// `datasets` takes a JSON Lines file's columns and types from its first 10 MiB, and fails on a later row that adds to them.
import { rename, rm } from "node:fs/promises";
import { readLines, writeJsonLines, writeLines, type WrittenFile } from "../../platform/line-files";
import { isPlainObject } from "../../platform/text/map-strings";

const SAMPLED_BYTES = 10 * 2 ** 20;

/** Rows keep their order, unless one with a new field or type comes too late. Then all such rows go first. */
export async function writeJsonRows(file: string, rows: AsyncIterable<object>): Promise<WrittenFile> {
  const fields = new Set<string>();
  const novel = new Set<number>();
  let [position, bytes, isLate] = [0, 0, false];
  async function* noted(): AsyncGenerator<object> {
    for await (const row of rows) {
      const known = fields.size;
      noteFields(row, "", fields);
      if (bytes <= SAMPLED_BYTES) bytes += Buffer.byteLength(JSON.stringify(row)) + 1;
      if (fields.size > known) {
        novel.add(position);
        isLate ||= position > 0 && bytes > SAMPLED_BYTES;
      }
      position++;
      yield row;
    }
  }
  const written = await writeJsonLines(file, noted());
  if (!isLate) return written;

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

function noteFields(value: unknown, path: string, fields: Set<string>): void {
  if (Array.isArray(value)) for (const item of value) noteFields(item, `${path}[]`, fields);
  else if (isPlainObject(value))
    for (const [key, item] of Object.entries(value)) noteFields(item, `${path}.${key}`, fields);
  else if (value !== undefined && value !== null)
    fields.add(`${path} ${Number.isInteger(value) ? "integer" : typeof value}`);
}
