import { randomUUID } from "node:crypto";
import { closeSync, fsyncSync, openSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { homePath } from "./config";
import { systemCode } from "./errors";

const TAIL_BYTES = 32 * 1024;
const MAX_PARALLEL_SYNCS = 4;

// Some file systems cannot sync a folder, and one above the user's own may be unreadable. Postgres ignores the same.
const CANNOT_SYNC = new Set<unknown>(["EACCES", "EBADF", "EINVAL", "ENOTSUP"]);

function ignoreIfUnsyncable(error: unknown): void {
  if (!CANNOT_SYNC.has(systemCode(error))) throw error;
}

/** Makes a file's bytes, or a folder's list of names, survive a power cut. A new file needs both. */
export async function syncPath(location: string): Promise<void> {
  try {
    const handle = await open(location);
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    ignoreIfUnsyncable(error);
  }
}

/** `syncPath`, for callers that cannot await. */
export function syncPathBlocking(location: string): void {
  let descriptor: number | undefined;
  try {
    fsyncSync((descriptor = openSync(location, "r")));
  } catch (error) {
    ignoreIfUnsyncable(error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Syncs a file, or a folder with all that it holds. What another process removes meanwhile is skipped. */
export async function syncTree(location: string): Promise<void> {
  const waiting = [location, ...(await pathsUnder(location))];
  const syncWaiting = async (): Promise<void> => {
    for (let next; (next = waiting.pop());) await syncPath(next).catch(ignoreIfAbsent);
  };
  // Syncs that wait together share one write of the file system's journal.
  await Promise.all(Array.from({ length: MAX_PARALLEL_SYNCS }, syncWaiting));
}

function ignoreIfAbsent(error: unknown): void {
  if (!["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) throw error;
}

async function pathsUnder(folder: string): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(ignoreIfAbsent)) ?? []) {
    const location = path.join(/* turbopackIgnore: true */ folder, entry.name);
    if (entry.isDirectory()) found.push([location], await pathsUnder(location));
    else if (entry.isFile()) found.push([location]);
  }
  return found.flat();
}

/** `mkdir -p` that survives a power cut. */
export async function makeFolder(location: string, mode?: number): Promise<void> {
  const folder = path.resolve(/* turbopackIgnore: true */ location);
  const firstMade = await mkdir(folder, { recursive: true, mode });
  // Within the data folder, another process may have made a parent and not yet synced it.
  const tops = [firstMade, homePath()].filter((top) => top !== undefined);
  const mayBeNew = (one: string): boolean => tops.some((top) => `${one}/`.startsWith(`${top}/`));
  for (let one = folder; mayBeNew(one); one = path.dirname(one)) await syncPath(path.dirname(one));
}

/** Renames a finished file or folder. After a power cut it is complete, or it may be absent if this call had not returned. */
export async function moveIntoPlace(from: string, to: string): Promise<void> {
  await syncTree(from);
  await makeFolder(path.dirname(to));
  await rename(from, to);
  await syncPath(path.dirname(to));
}

/** Writes or replaces a file, whole or not at all, and makes its folder if need be. */
export async function writeFileDurably(file: string, content: string | Uint8Array): Promise<void> {
  const partial = `${file}.${randomUUID()}.partial`;
  await makeFolder(path.dirname(file));
  try {
    await writeFile(partial, content);
    await moveIntoPlace(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

/**
 * Fills a temporary folder and renames it, so that the folder is either complete or absent. If two writers race, the
 * first to finish wins.
 */
export async function writeFolder<Result>(
  folder: string,
  fill: (temporary: string) => Promise<Result>,
): Promise<Result> {
  const temporary = `${folder}.${randomUUID()}.partial`;
  await makeFolder(path.dirname(folder));
  await mkdir(temporary);
  try {
    const result = await fill(temporary);
    await moveIntoPlace(temporary, folder).catch((error: unknown) => {
      if (!["ENOTEMPTY", "EEXIST"].includes(systemCode(error) ?? "")) throw error;
      // The winner may have been killed before it synced the name.
      return syncPath(path.dirname(folder));
    });
    return result;
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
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
