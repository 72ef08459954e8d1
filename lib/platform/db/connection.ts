import pg, { type PoolConfig } from "pg";
import { environment } from "../config";
import { describeError, FilmroomError } from "../errors";
import { socketFolder } from "./embedded/socket-folder";

/** Both kinds of database are reached through `pg`, so callers need not know which one is in use. */
export function connectionConfig(): PoolConfig {
  const { DATABASE_URL } = environment();
  if (DATABASE_URL)
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it, whatever its types say
    return { connectionString: DATABASE_URL, connectionTimeoutMillis: 30_000, onConnect: tune };
  // Every field is given, so that PG* variables meant for another server change nothing.
  return { host: socketFolder(), port: 5432, user: "postgres", database: "postgres", ssl: false };
}

// A server or a role can be set to answer a commit before it is on the disk. Any stricter setting is kept.
const DURABLE_COMMITS =
  "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

// Tuned for a million turns: JIT adds a second to a 20 ms query, and with the default 4 MB of work_mem its sorts
// spill to the disk.
const tune = (client: pg.ClientBase): Promise<unknown> =>
  client.query(`SET jit = off; SET work_mem = '32MB'; ${DURABLE_COMMITS}`);

/** One connection of its own, for what Prisma cannot do: migrations, backups and restores. */
export async function withConnection<Result>(work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = await connect();
  return work(client).finally(() => client.end());
}

async function connect(): Promise<pg.Client> {
  try {
    const client = new pg.Client(connectionConfig());
    // The query under way fails with the same error.
    await client.on("error", () => undefined).connect();
    if (environment().DATABASE_URL) await client.query(DURABLE_COMMITS);
    return client;
  } catch (cause) {
    const which = environment().DATABASE_URL ? "the database in DATABASE_URL" : "the embedded database";
    throw new FilmroomError("unavailable", `Could not connect to ${which}: ${describeError(cause)}`, {
      cause,
    });
  }
}

export async function inTransaction<Result>(
  client: pg.ClientBase,
  work: () => Promise<Result>,
): Promise<Result> {
  await client.query("BEGIN");
  try {
    const result = await work();
    await client.query("COMMIT");
    return result;
  } catch (error) {
    await client.query("ROLLBACK").catch(() => undefined);
    throw error;
  }
}
