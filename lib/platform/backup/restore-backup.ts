import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { escapeIdentifier, type ClientBase } from "pg";
import { homePath } from "../config";
import { inTransaction, withConnection } from "../db/connection";
import { DatabaseDamaged } from "../db/embedded/hold";
import { readMigrations, type Migration } from "../db/migrate";
import { openDatabase, type OpenDatabase } from "../db/open-database";
import { FilmroomError } from "../errors";
import { SEALING_KEY } from "../seal";
import { backUpAutomatically, timeStamp } from "./automatic";
import { fileEntry, summarize, type BackupSummary } from "./manifest";
import { withCheckedBackup, type Backup } from "./open-backup";
import { restoreTables } from "./restore-tables";
import { tableNames } from "./snapshot";

export interface Restored extends BackupSummary {
  /** Where what was there before has been put. */
  replaced: string | null;
}

/** Opens the database itself, since the one that is there may be past opening. */
export function restoreBackup(
  file: string,
  { force, migrations = readMigrations() }: { force: boolean; migrations?: Migration[] },
): Promise<Restored> {
  async function restore(backup: Backup): Promise<Restored> {
    const { database, setAside } = await openOrSetAside(force, migrations);
    try {
      const replaced = await withConnection(async (client) => {
        const kept = (await hasData(client)) ? await makeWay(client, force) : null;
        await replaceAll(client, backup);
        return setAside ?? kept;
      });
      return { ...summarize(file, backup.manifest), replaced };
    } finally {
      await database.close();
    }
  }
  return withCheckedBackup(file, restore, migrations);
}

async function openOrSetAside(
  force: boolean,
  migrations: Migration[],
): Promise<{ database: OpenDatabase; setAside?: string }> {
  try {
    return { database: await openDatabase(migrations) };
  } catch (error) {
    if (!force || !(error instanceof DatabaseDamaged)) throw error;
    const setAside = homePath(`database.damaged-${timeStamp()}`);
    await rename(homePath("database"), setAside);
    return { database: await openDatabase(migrations), setAside };
  }
}

async function hasData(client: ClientBase): Promise<boolean> {
  const firsts = (await tableNames(client)).map(
    (table) => `(SELECT FROM ${escapeIdentifier(table)} LIMIT 1)`,
  );
  return (await client.query(firsts.join(" UNION ALL "))).rowCount !== 0;
}

async function makeWay(client: ClientBase, force: boolean): Promise<string> {
  if (!force)
    throw new FilmroomError(
      "conflict",
      "This database is not empty, so nothing was changed. Add --force to replace what it holds.",
    );
  if (
    (await client.query(`SELECT FROM "Job" WHERE "leaseToken" IS NOT NULL AND "leaseUntil" > now()`))
      .rowCount !== 0
  )
    throw new FilmroomError(
      "conflict",
      "A job is at work, so nothing was changed. Cancel it, or wait for it.",
    );
  return (await backUpAutomatically("before-restore")).file;
}

/** Files go first, since one that no row tells of does no harm. The key goes last, since the old rows need the old one. */
async function replaceAll(client: ClientBase, backup: Backup): Promise<void> {
  const staging = homePath(`restore.${randomUUID()}.partial`);
  const names = backup.manifest.files.map(({ name }) => name);
  const moveIn = async (name: string): Promise<void> => {
    await mkdir(path.dirname(homePath(name)), { recursive: true });
    await rename(path.join(staging, name), homePath(name));
  };
  try {
    for (const name of names) {
      const staged = path.join(staging, name);
      await mkdir(path.dirname(staged), { recursive: true });
      const mode = name === SEALING_KEY ? 0o600 : undefined;
      await pipeline(await backup.read(fileEntry(name)), createWriteStream(staged, { mode, flush: true }));
    }
    await inTransaction(client, async () => {
      await restoreTables(client, backup);
      for (const name of names) if (name !== SEALING_KEY) await moveIn(name);
    });
    if (names.includes(SEALING_KEY)) await moveIn(SEALING_KEY);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
