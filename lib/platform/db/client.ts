import { PrismaPg } from "@prisma/adapter-pg";
import { AsyncLocalStorage } from "node:async_hooks";
import { escapeIdentifier, type PoolConfig } from "pg";
import { environment } from "../config";
import { mapStrings } from "../text/map-strings";
import { connectionConfig } from "./connection";
import { escapeText, unescapeText } from "./escape";
import { Prisma, PrismaClient } from "./generated/client";

function createClient(pool?: PoolConfig) {
  const client = new PrismaClient({
    adapter: new PrismaPg({ ...connectionConfig(), ...pool }),
    // On the embedded database a transaction also waits for everyone else's.
    transactionOptions: { maxWait: 60_000, timeout: 120_000 },
  });
  // Every query passes through here, so no caller has to remember to escape.
  return client.$extends({
    query: {
      async $allOperations({ args, query }): Promise<unknown> {
        const result: unknown = await query(escapeArguments(args));
        return mapStrings(result, unescapeText);
      },
    },
  });
}

function escapeArguments(args: unknown): unknown {
  if (args instanceof Prisma.Sql) return new Prisma.Sql(args.strings, mapStrings(args.values, escapeText));
  return mapStrings(args, escapeText);
}

type Client = ReturnType<typeof createClient>;

/** The client, or one of its transactions. Inside a transaction, any other connection would deadlock PGlite. */
export type Db = Omit<Client, "$connect" | "$disconnect" | "$on" | "$transaction" | "$extends">;

// Next loads this module once for each of its bundles, and they should share one pool.
const shared = globalThis as { filmroomDb?: Client; filmroomPollingDb?: Client };

const pollingClient = new AsyncLocalStorage<Client>();

/** Created on first use, so that a build needs no database. */
export function db(): Client {
  return pollingClient.getStore() ?? (shared.filmroomDb ??= createClient());
}

/**
 * For a request that a timer sent. The embedded database throttles jobs while the web server's connections are in use,
 * so these queries go through a connection of another name, and a tab left open slows nothing.
 */
export function asPolling<Result>(work: () => Promise<Result>): Promise<Result> {
  if (environment().DATABASE_URL) return work();
  shared.filmroomPollingDb ??= createClient({ application_name: "filmroom-polling" });
  return pollingClient.run(shared.filmroomPollingDb, work);
}

export async function disconnect(): Promise<void> {
  await Promise.all([shared.filmroomDb?.$disconnect(), shared.filmroomPollingDb?.$disconnect()]);
  shared.filmroomDb = shared.filmroomPollingDb = undefined;
}

export type Sql = Prisma.Sql;
export const { sql, join: joinSql, empty: noSql } = Prisma;

/** A table's alias. A shared SQL fragment takes the alias that its caller's query uses, and assumes none. */
export const table = (alias: string): Sql => Prisma.raw(escapeIdentifier(alias));

export const column = (name: string): Sql => Prisma.raw(escapeIdentifier(name));
