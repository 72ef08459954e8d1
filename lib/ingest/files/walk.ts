import { readdir, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { describeError, systemCode } from "../../platform/errors";
import type { InputFile } from "./input-file";

export interface Found {
  file: InputFile;
  problem?: string;
}

// Numeric, so that round 2 comes before round 10.
const byName = new Intl.Collator("en", { numeric: true }).compare;

const NEVER_ENTERED = new Set([".git", "node_modules"]);

/** Every file at or under a path, in a stable order. */
export async function* walk(start: InputFile): AsyncGenerator<Found> {
  try {
    const found = await stat(start.location);
    if (found.isDirectory()) yield* walkFolder(start, await realpath(start.location));
    else yield { file: start };
  } catch (error) {
    yield { file: start, problem: describeFileError(error) };
  }
}

async function* walkFolder(folder: InputFile, root: string): AsyncGenerator<Found> {
  const entries = await readdir(folder.location, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => byName(a.name, b.name))) {
    const file = {
      path: path.join(folder.path, entry.name),
      location: path.join(folder.location, entry.name),
      named: false,
    };
    try {
      if (entry.isFile()) yield { file };
      else if (entry.isDirectory() && !NEVER_ENTERED.has(entry.name)) yield* walkFolder(file, root);
      // A link to somewhere inside needs no following, since the walk gets there anyway.
      else if (entry.isSymbolicLink() && !`${await realpath(file.location)}/`.startsWith(`${root}/`)) {
        yield {
          file,
          problem: "This is a link to somewhere outside the import. Name it directly to import it.",
        };
      }
    } catch (error) {
      yield { file, problem: describeFileError(error) };
    }
  }
}

export function describeFileError(error: unknown): string {
  if (systemCode(error) === "ENOENT") return "There is no such file or folder.";
  if (systemCode(error) === "EACCES") return "Permission to read it was denied.";
  return describeError(error);
}
