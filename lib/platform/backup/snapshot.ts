import { constants } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { z } from "zod";
import { environment, homePath } from "../config";
import { inTransaction, withConnection } from "../db/connection";

/** What pg and PGlite have in common. */
export interface Queryable {
  query(text: string): Promise<{ rows: unknown[] }>;
}

/** So that a row's text is exact, and reads the same on any server. */
export const EXACT_TEXT = `SELECT set_config('DateStyle', 'ISO', true), set_config('TimeZone', 'UTC', true),
  set_config('extra_float_digits', '3', true), set_config('statement_timeout', '0', true)`;

export async function select<Row>(from: Queryable, schema: z.ZodType<Row>, text: string): Promise<Row[]> {
  return z.array(schema).parse((await from.query(text)).rows);
}

export async function tableNames(from: Queryable): Promise<string[]> {
  const rows = await select(
    from,
    z.object({ name: z.string() }),
    "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename <> '_prisma_migrations' ORDER BY 1",
  );
  return rows.map(({ name }) => name);
}

/** Reads the database as it was at one moment, while others go on using it. `scratch` is a folder that it may make. */
export function withSnapshot<Result>(
  scratch: string,
  read: (from: Queryable) => Promise<Result>,
): Promise<Result> {
  const inOneView = async (from: Queryable): Promise<Result> => {
    await from.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    await from.query(EXACT_TEXT);
    return read(from);
  };
  return environment().DATABASE_URL ? withConnection(inOneView) : withEmbeddedCopy(scratch, inOneView);
}

/** A transaction keeps everyone else from the embedded database, so one lasts only while its files are copied. */
export function copyEmbeddedFiles(folder: string): Promise<void> {
  return withConnection((client) =>
    inTransaction(client, async () => {
      await client.query("CHECKPOINT");
      await cp(homePath("database"), folder, { recursive: true, mode: constants.COPYFILE_FICLONE });
      // Had it crashed and been started again meanwhile, the commit fails, and the torn copy is not used.
    }),
  );
}

async function withEmbeddedCopy<Result>(
  folder: string,
  read: (from: Queryable) => Promise<Result>,
): Promise<Result> {
  try {
    await copyEmbeddedFiles(folder);
    const { PGlite } = await import("@electric-sql/pglite");
    const copy = await PGlite.create(folder);
    return await read(copy).finally(() => copy.close());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
