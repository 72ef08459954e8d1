import { expect } from "@playwright/test";
import { cpSync, existsSync, rmSync } from "node:fs";
import path from "node:path";
import pg from "pg";
import { KEPT_FOLDERS } from "../lib/platform/backup/manifest";

const COPY_TABLES = `CREATE SCHEMA saved;
  CREATE TABLE saved.sequences AS SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = 'public';
  DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
      EXECUTE format('CREATE TABLE saved.%1$I AS TABLE public.%1$I', name);
    END LOOP;
  END $$`;

// A replica fires no triggers, so order does not matter.
const REFILL_TABLES = `DO $$ DECLARE name text; columns text; BEGIN
    SET LOCAL session_replication_role = replica;
    FOR name, columns IN
      SELECT table_name, string_agg(quote_ident(column_name), ', ') FROM information_schema.columns
      WHERE table_schema = 'public' AND is_generated = 'NEVER' AND is_updatable = 'YES' GROUP BY table_name
    LOOP
      EXECUTE format('DELETE FROM public.%1$I; INSERT INTO public.%1$I (%2$s) SELECT %2$s FROM saved.%1$I', name, columns);
    END LOOP;
    PERFORM setval(quote_ident(sequencename), coalesce(last_value, 1), last_value IS NOT NULL) FROM saved.sequences;
  END $$`;

const UNFINISHED = `status IN ('queued', 'running')`;

/**
 * Saves the rows and files of a Filmroom that is running, and gives a function that puts them back. `filmroom restore`
 * would take ten times as long, since it first backs up and then makes every table again.
 */
export async function saveData(home: string, copy: string): Promise<() => Promise<void>> {
  async function query(text: string) {
    const client = new pg.Client({ host: path.join(home, "run"), port: 5432, user: "postgres", ssl: false });
    await client.connect();
    return client.query(text).finally(() => client.end());
  }
  const jobsAtWork = async () =>
    (await query(`SELECT kind FROM "Job" WHERE ${UNFINISHED} OR "leaseToken" IS NOT NULL`)).rows;
  const jobsEnded = () => expect.poll(jobsAtWork, { timeout: 100_000 }).toEqual([]);

  await jobsEnded();
  await query(COPY_TABLES);
  replaceFolders(home, copy);

  return async () => {
    await query(`UPDATE "Job" SET status = 'cancelled' WHERE ${UNFINISHED}`);
    await jobsEnded();
    await query(REFILL_TABLES);
    replaceFolders(copy, home);
  };
}

function replaceFolders(from: string, to: string): void {
  for (const name of [...KEPT_FOLDERS, "models"]) {
    rmSync(path.join(to, name), { recursive: true, force: true });
    if (existsSync(path.join(from, name)))
      cpSync(path.join(from, name), path.join(to, name), { recursive: true });
  }
}
