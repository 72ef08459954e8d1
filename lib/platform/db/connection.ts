import type { PoolConfig } from "pg";
import { environment } from "../config";
import { socketFolder } from "./embedded/socket-folder";

/** Both kinds of database are reached through `pg`, so nothing above this knows which it has. */
export function connectionConfig(): PoolConfig {
  const { DATABASE_URL } = environment();
  if (DATABASE_URL) return { connectionString: DATABASE_URL, connectionTimeoutMillis: 30_000 };
  // Every field is given, so that PG* variables meant for another server change nothing.
  return { host: socketFolder(), port: 5432, user: "postgres", database: "postgres", ssl: false };
}
