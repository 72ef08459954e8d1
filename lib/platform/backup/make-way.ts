// What a restore does with what is already there.
import { existsSync } from "node:fs";
import { readFile, rename } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { escapeIdentifier, type ClientBase } from "pg";
import { environment, homePath } from "../config";
import { DatabaseDamaged } from "../db/embedded/hold";
import type { Migration } from "../db/migrate";
import { openDatabase, type OpenDatabase } from "../db/open-database";
import { describeError, FilmroomError, systemCode } from "../errors";
import { SEALING_KEY } from "../seal";
import { backUpAutomatically, timeStamp } from "./automatic";
import { fileEntry } from "./manifest";
import type { Backup } from "./open-backup";
import { copyEmbeddedFiles, tableNames } from "./snapshot";

/** Postgres's codes for a corrupt table, a corrupt index and a missing file. */
export const isCorruption = (error: unknown): boolean =>
  /^(XX001|XX002|58P01)$/.test(systemCode(error) ?? "");

const damagedFolder = (): string => homePath(`database.damaged-${timeStamp()}`);

const needsForce = (what: string): FilmroomError =>
  new FilmroomError("conflict", `${what}, so nothing was changed. Add --force to replace it.`);

export async function openOrSetAside(
  force: boolean,
  migrations: Migration[],
): Promise<{ database: OpenDatabase; setAside?: string }> {
  try {
    return { database: await openDatabase(migrations) };
  } catch (error) {
    if (!force || !(error instanceof DatabaseDamaged)) throw error;
    const setAside = damagedFolder();
    await rename(homePath("database"), setAside);
    return { database: await openDatabase(migrations), setAside };
  }
}

/** Gives where the database's contents have been put, or null if it has none. */
export async function keepTables(client: ClientBase, force: boolean): Promise<string | null> {
  try {
    if (!(await hasData(client))) return null;
    if (!force) throw needsForce("This database is not empty");
    const atWork = await client.query(
      `SELECT FROM "Job" WHERE "leaseToken" IS NOT NULL AND "leaseUntil" > now()`,
    );
    if (atWork.rowCount !== 0)
      throw new FilmroomError(
        "conflict",
        "A job is at work, so nothing was changed. Cancel it, or wait for it.",
      );
    return (await backUpAutomatically("before-restore")).file;
  } catch (error) {
    if (!isCorruption(error)) throw error;
    const found = `This database is damaged (${describeError(error)})`;
    if (environment().DATABASE_URL)
      throw new FilmroomError("conflict", `${found}, and cannot be backed up. Restore into a new one.`);
    if (!force) throw needsForce(found);
    const folder = damagedFolder();
    await copyEmbeddedFiles(folder);
    return folder;
  }
}

async function hasData(client: ClientBase): Promise<boolean> {
  const firsts = (await tableNames(client)).map(
    (table) => `(SELECT FROM ${escapeIdentifier(table)} LIMIT 1)`,
  );
  return (await client.query(firsts.join(" UNION ALL "))).rowCount !== 0;
}

/** The data folder's key may be all that opens another database's stored keys. Gives the name to keep it under. */
export async function keepKeyAs(backup: Backup, force: boolean): Promise<string | null> {
  const own = homePath(SEALING_KEY);
  if (!existsSync(own) || !backup.manifest.files.some(({ name }) => name === SEALING_KEY)) return null;
  if ((await readFile(own)).equals(await buffer(await backup.read(fileEntry(SEALING_KEY))))) return null;
  if (!force) throw needsForce(`${own} is not the backup's`);
  return `${own}.replaced-${timeStamp()}`;
}
