import { afterAll, beforeEach, inject } from "vitest";
import { db } from "../platform/db/client";
import { openDatabase } from "../platform/db/open-database";
import { startWorker } from "../platform/jobs/worker";

declare module "vitest" {
  interface ProvidedContext {
    environment: Record<string, string>;
  }
}

Object.assign(process.env, inject("environment"));
const database = await openDatabase();

// `serve` makes the queue's tables before it takes any request, and here the first file does.
const [{ made }] = await db().$queryRaw<
  [{ made: boolean }]
>`SELECT to_regclass('pgboss.queue') IS NOT NULL AS made`;
if (!made) await startWorker([]).then((stop) => stop());

afterAll(() => database.close());

beforeEach(async () => {
  const tables = await db().$queryRaw<{ name: string }[]>`
    SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> '_prisma_migrations'`;
  await db().$executeRawUnsafe(`TRUNCATE ${tables.map(({ name }) => name).join(", ")}`);
});
