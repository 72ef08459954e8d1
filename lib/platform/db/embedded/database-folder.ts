import { createReadStream, existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import tar from "tar-stream";
import { homePath } from "../../config";
import { packagePath } from "../../package-path";

/** A new database is made beside its place and moved in, so that a kill never leaves half of one. */
export async function databaseFolder(): Promise<string> {
  const folder = homePath("database");
  if (existsSync(folder)) return folder;
  const fresh = homePath("database.new");
  await rm(fresh, { recursive: true, force: true });
  await unpackEmptyDatabase(fresh);
  await rename(fresh, folder);
  return folder;
}

/** PGlite can load the archive itself, but starts Postgres to do it. */
async function unpackEmptyDatabase(folder: string): Promise<void> {
  const entries = tar.extract();
  const archive = createReadStream(packagePath("dist/empty-database/files.tar.gz"));
  pipeline(archive, createGunzip(), entries as unknown as NodeJS.WritableStream, () => undefined);
  for await (const entry of entries) {
    const { name, type, mode } = entry.header;
    const location = path.join(folder, name);
    await mkdir(type === "directory" ? location : path.dirname(location), { recursive: true, mode: 0o700 });
    if (type === "directory") entry.resume();
    else await writeFile(location, entry as AsyncIterable<Buffer>, { mode });
  }
}
