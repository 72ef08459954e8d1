import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { ZipFile } from "yazl";

export interface Download {
  name: string;
  /** It does no work until it is read, since a HEAD request never reads it. */
  content: Readable;
}

export type ZipEntry = { name: string } & ({ file: string } | { bytes: Buffer });

/** The same entries and time always give the same bytes. */
export function zipOf(entries: ZipEntry[], mtime: Date): Readable {
  return Readable.from(zipChunks(entries, mtime), { objectMode: false });
}

async function* zipChunks(entries: ZipEntry[], mtime: Date): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const content = zip.outputStream as Readable;
  zip.on("error", (error: Error) => content.destroy(error));
  for (const entry of entries)
    if ("file" in entry) zip.addFile(entry.file, entry.name, { mtime });
    else zip.addBuffer(entry.bytes, entry.name, { mtime });
  zip.end();
  yield* content;
}

/** Every file under a folder, named from inside it. */
export function filesIn(folder: string, prefix = ""): { name: string; file: string }[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .sort()
    .map((name) => ({ name: prefix + name, file: path.join(/* turbopackIgnore: true */ folder, name) }))
    .filter(({ file }) => statSync(file).isFile());
}
