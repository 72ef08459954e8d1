import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { copyFile, mkdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { ClientBase } from "pg";
import { homePath } from "../config";
import { inTransaction, withConnection } from "../db/connection";
import { readMigrations, type Migration } from "../db/migrate";
import { SEALING_KEY } from "../seal";
import { keepKeyAs, keepTables, openOrSetAside } from "./make-way";
import { fileEntry, summarize, type BackupSummary } from "./manifest";
import { withCheckedBackup, type Backup } from "./open-backup";
import { restoreTables } from "./restore-tables";

export interface Restored extends BackupSummary {
  /** Where the database that was there has been put. */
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
        const kept = await keepTables(client, force);
        const keptKey = await keepKeyAs(backup, force);
        if (keptKey) await copyFile(homePath(SEALING_KEY), keptKey);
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
