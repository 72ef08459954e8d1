import pg from "pg";
import { afterEach, beforeEach, expect, test } from "vitest";
import { connectionConfig } from "./connection";
import { migrate, readMigrations } from "./migrate";

let client: pg.Client;
beforeEach(async () => {
  client = new pg.Client(connectionConfig());
  await client.connect();
});
afterEach(() => client.end());

const migration = (name: string, sql: string) => ({ name, sql, checksum: name });

test("migrating again changes nothing", async () => {
  expect(await migrate(client)).toEqual({ created: false });
});

test("a database with another application's tables is refused untouched", async () => {
  // To an application with other migrations, Filmroom's tables are the foreign ones.
  await expect(migrate(client, [migration("1_other", "CREATE TABLE other ()")])).rejects.toThrow(
    /another application's tables/,
  );
  expect((await client.query("SELECT to_regclass('other') AS found")).rows).toEqual([{ found: null }]);
});

test("a migration that fails leaves nothing behind", async () => {
  const broken = migration("9_broken", "CREATE TABLE half (); SELECT 1 / 0");
  await expect(migrate(client, [...readMigrations(), broken])).rejects.toThrow(/division by zero/);
  expect((await client.query("SELECT to_regclass('half') AS found")).rows).toEqual([{ found: null }]);
});

test("a database from a newer version is refused", async () => {
  await migrate(client, [...readMigrations(), migration("9_future", "SELECT 1")]);
  await expect(migrate(client)).rejects.toThrow(/newer Filmroom/);
  await client.query("DELETE FROM _prisma_migrations WHERE migration_name = '9_future'");
});

test("a migration that was edited after it ran is refused", async () => {
  await expect(
    migrate(
      client,
      readMigrations().map((one) => ({ ...one, checksum: "edited" })),
    ),
  ).rejects.toThrow(/has changed/);
});
