import { randomUUID } from "node:crypto";
import { readdir, realpath, rm, stat } from "node:fs/promises";
import path from "node:path";
import { describeError, FilmroomError, systemCode } from "../../platform/errors";
import { LIMITS } from "../limits";
import { containerOf } from "./bytes";
import { isIgnoredPath } from "./ignored-files";
import type { InputFile } from "./input-file";
import { unpack } from "./unpack";
import { UnpackLimit } from "./unpack-limit";

export interface FoundFile {
  file: InputFile;
  problem?: string;
  skipped?: boolean;
  bytes?: number;
  /** `file` is an archive, whose unpacked files are deleted when the walk goes on. */
  isArchiveEnd?: boolean;
}

interface WalkOptions {
  /** An empty folder of this import's own, for unpacking into. */
  scratch: string;
  signal: AbortSignal;
  /** Called with the size of newly found files, for progress. */
  onFound(bytes: number): void;
  archiveDepth?: number;
  unpackLimit?: UnpackLimit;
}

// Numeric, so that round 2 comes before round 10.
const byName = new Intl.Collator("en", { numeric: true }).compare;

const IGNORED_FOLDERS = new Set([".git", "node_modules"]);

/** Every file at or under a path, through folders and archives, in a stable order. */
export async function* walk(start: InputFile, options: WalkOptions): AsyncGenerator<FoundFile, void, void> {
  const listed = await list(start).catch((error: unknown): FoundFile[] => [
    { file: start, problem: describeFileError(error) },
  ]);
  options.onFound(listed.reduce((sum, { bytes = 0 }) => sum + bytes, 0));
  for (const found of listed) {
    options.signal.throwIfAborted();
    if (found.problem) yield found;
    else if (isIgnoredPath(found.file)) yield { ...found, skipped: true };
    else yield* enterIfArchive(found, options);
  }
}

async function list(start: InputFile): Promise<FoundFile[]> {
  const found = await stat(start.location);
  if (found.isDirectory()) return listFolder(start, await realpath(start.location));
  return [
    {
      file: start,
      bytes: found.size,
      problem: found.isFile() ? undefined : "This is not a regular file. Save it to one first.",
    },
  ];
}

async function listFolder(folder: InputFile, root: string): Promise<FoundFile[]> {
  const listed: FoundFile[][] = [];
  const entries = await readdir(folder.location, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => byName(a.name, b.name))) {
    const file = {
      path: path.join(folder.path, entry.name),
      location: path.join(folder.location, entry.name),
      named: false,
    };
    try {
      if (entry.isFile()) listed.push([{ file, bytes: (await stat(file.location)).size }]);
      else if (entry.isDirectory() && !IGNORED_FOLDERS.has(entry.name))
        listed.push(await listFolder(file, root));
      // A link to somewhere inside needs no following, since the walk gets there anyway.
      else if (entry.isSymbolicLink() && !`${await realpath(file.location)}/`.startsWith(`${root}/`)) {
        listed.push([
          { file, problem: "This is a link to somewhere outside the import. Name it directly to import it." },
        ]);
      }
    } catch (error) {
      listed.push([{ file, problem: describeFileError(error) }]);
    }
  }
  return listed.flat();
}

async function* enterIfArchive(
  { file, bytes = 0 }: FoundFile,
  options: WalkOptions,
): AsyncGenerator<FoundFile, void, void> {
  const { scratch, archiveDepth = 0 } = options;
  const folder = path.join(scratch, randomUUID());
  try {
    const kind = await containerOf(file.location);
    if (kind !== "zip" && kind !== "tar") return yield { file, bytes };
    if (archiveDepth >= LIMITS.archiveDepth)
      throw new FilmroomError("invalid", `Archives are nested more than ${LIMITS.archiveDepth} deep here.`);
    const unpackLimit = options.unpackLimit ?? new UnpackLimit(bytes);
    yield* unpack(file, kind, folder, unpackLimit, options.signal);
    options.onFound(-bytes);
    yield* walk(
      { path: file.path, location: folder, named: false },
      { ...options, unpackLimit, archiveDepth: archiveDepth + 1 },
    );
    yield { file, isArchiveEnd: true };
  } catch (error) {
    options.signal.throwIfAborted();
    yield { file, bytes, problem: describeFileError(error) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function describeFileError(error: unknown): string {
  const code = systemCode(error);
  if (code === "ENOENT") return "There is no such file or folder.";
  if (code === "EACCES") return "Permission to read it was denied.";
  if (code?.startsWith("Z_")) return `The gzip data is damaged or cut off (${describeError(error)}).`;
  return describeError(error);
}
