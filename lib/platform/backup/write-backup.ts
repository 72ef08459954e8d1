import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { escapeIdentifier } from "pg";
import { ZipFile } from "yazl";
import { z } from "zod";
import { homePath } from "../config";
import { systemCode } from "../errors";
import { SEALING_KEY } from "../seal";
import {
  fileEntry,
  FORMAT,
  KEPT_FOLDERS,
  MANIFEST,
  manifestSchema,
  summarize,
  tableEntry,
  type BackupSummary,
  type Manifest,
} from "./manifest";
import { select, tableNames, withSnapshot, type Queryable } from "./snapshot";

const ROWS_A_FETCH = 200;

interface Contents {
  folders: boolean;
  sealingKey: boolean;
}

/** Adds an entry, and gives its hash. */
type Add = (name: string, content: AsyncIterable<string | Buffer>) => Promise<string>;

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeBackup(file: string, contents: Contents): Promise<BackupSummary> {
  const scratch = `${file}.${randomUUID()}.partial`;
  const partial = path.join(scratch, "backup.zip");
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  try {
    const zip = new ZipFile();
    const failed = new AbortController();
    const written = pipeline(zip.outputStream, createWriteStream(partial, { mode: 0o600, flush: true }), {
      signal: failed.signal,
    });
    const filled = fill(zip, scratch, contents, failed.signal);
    try {
      await Promise.all([written, filled]);
    } finally {
      failed.abort();
      await Promise.allSettled([written, filled]);
    }
    await rename(partial, file);
    return summarize(file, await filled);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function fill(
  zip: ZipFile,
  scratch: string,
  contents: Contents,
  signal: AbortSignal,
): Promise<Manifest> {
  const add: Add = async (name, content) => {
    const [hash, entry] = [createHash("sha256"), new PassThrough()];
    zip.addReadStream(entry, name, { forceZip64Format: true, compressionLevel: 1, mode: 0o100600 });
    await pipeline(
      content,
      async function* (chunks) {
        for await (const chunk of chunks) yield (hash.update(chunk), chunk);
      },
      entry,
      { signal },
    );
    return hash.digest("hex");
  };
  const createdAt = new Date().toISOString();
  const database = await withSnapshot(path.join(scratch, "database"), (from) => addDatabase(from, add));
  // After the database, since a file is written before the row that tells of it.
  const manifest: Manifest = { format: FORMAT, createdAt, ...database, files: await addFiles(contents, add) };
  zip.addBuffer(Buffer.from(JSON.stringify(manifest, null, 2)), MANIFEST);
  zip.end();
  return manifest;
}

async function addDatabase(
  from: Queryable,
  add: Add,
): Promise<Pick<Manifest, "migrations" | "sequences" | "tables">> {
  const tables: Manifest["tables"] = [];
  for (const name of await tableNames(from)) {
    let rows = 0;
    async function* lines(): AsyncGenerator<string> {
      await from.query(
        `DECLARE dump NO SCROLL CURSOR FOR SELECT (whole.*)::text AS row FROM ${escapeIdentifier(name)} whole`,
      );
      for (;;) {
        const fetched = await select(from, z.object({ row: z.string() }), `FETCH ${ROWS_A_FETCH} FROM dump`);
        if (fetched.length === 0) return void (await from.query("CLOSE dump"));
        rows += fetched.length;
        yield fetched.map(({ row }) => `${JSON.stringify(row)}\n`).join("");
      }
    }
    const sha256 = await add(tableEntry(name), lines());
    tables.push({ name, rows, sha256 });
  }
  const { migrations, sequences } = manifestSchema.shape;
  return {
    tables,
    migrations: await select(
      from,
      migrations.element,
      "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1",
    ),
    sequences: await select(
      from,
      sequences.element,
      "SELECT sequencename::text AS name, last_value::text AS value FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL",
    ),
  };
}

async function addFiles({ folders, sealingKey }: Contents, add: Add): Promise<Manifest["files"]> {
  const names = sealingKey && existsSync(homePath(SEALING_KEY)) ? [SEALING_KEY] : [];
  for (const folder of folders ? KEPT_FOLDERS : []) names.push(...(await filesUnder(folder)));
  const files: Manifest["files"] = [];
  for (const name of names) {
    const handle = await open(homePath(name)).catch(ifGone(null));
    if (handle) files.push({ name, sha256: await add(fileEntry(name), handle.createReadStream()) });
  }
  return files;
}

async function filesUnder(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(homePath(folder), { withFileTypes: true }).catch(ifGone([]))) {
    const name = `${folder}/${entry.name}`;
    if (name.endsWith(".partial")) continue;
    if (entry.isDirectory()) files.push(...(await filesUnder(name)));
    else if (entry.isFile()) files.push(name);
  }
  return files;
}

/** A job at work may remove its own files meanwhile. */
function ifGone<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (systemCode(error) === "ENOENT") return value;
    throw error;
  };
}
