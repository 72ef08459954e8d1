import pg from "pg";
import { environment } from "../config";
import { describeError, FilmroomError } from "../errors";
import { disconnect } from "./client";
import { connectionConfig } from "./connection";
import { holdEmbeddedDatabase } from "./embedded/hold";
import { migrate } from "./migrate";

export interface OpenDatabase {
  isNewEmbedded: boolean;
  close(): Promise<void>;
}

/** Makes `db()` usable: starts or joins the embedded database unless a server is set, and migrates. */
export async function openDatabase(): Promise<OpenDatabase> {
  const hold = environment().DATABASE_URL ? null : await holdEmbeddedDatabase();
  const close = async (): Promise<void> => {
    await disconnect();
    await hold?.release();
  };
  try {
    const client = await connect();
    const { created } = await migrate(client).finally(() => client.end());
    return { isNewEmbedded: created && hold !== null, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function connect(): Promise<pg.Client> {
  try {
    const client = new pg.Client(connectionConfig());
    await client.connect();
    return client;
  } catch (cause) {
    const which = environment().DATABASE_URL ? "the database in DATABASE_URL" : "the embedded database";
    throw new FilmroomError("unavailable", `Could not connect to ${which}: ${describeError(cause)}`, {
      cause,
    });
  }
}
