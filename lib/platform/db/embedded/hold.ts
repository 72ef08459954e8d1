import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { homePath } from "../../config";
import { describeError, FilmroomError } from "../../errors";
import { log } from "../../log";
import { packagePath } from "../../package-path";
import { connectIfListening, firstLine } from "./socket-lock";

export const OWNER_SOCKET = "owner.sock";
export const READY = "ready";

const START_TIMEOUT_MS = 60_000;
const REJOIN_EVERY_MS = 2000;

/** Its files are there, and Postgres will not start on them. */
export class DatabaseDamaged extends FilmroomError {
  constructor(message: string) {
    super("unavailable", message);
  }
}

export interface Hold {
  /** Resolves once the database has closed, if nobody else holds it. */
  release(): Promise<void>;
}

/**
 * Keeps the embedded database open, starting its process if need be, and again if that dies.
 * It is a process of its own so that no command can pull it from under another.
 */
export async function holdEmbeddedDatabase(): Promise<Hold> {
  let released = false;
  const rejoinOnLoss = (socket: Socket): Socket => socket.once("close", () => void (current = rejoin()));
  let current: Promise<Socket | null> = Promise.resolve(rejoinOnLoss(await joinOwner()));

  // It may take many tries, as when the disk is full.
  async function rejoin(): Promise<Socket | null> {
    while (!released) {
      try {
        return rejoinOnLoss(await joinOwner());
      } catch (error) {
        log.error({ cause: describeError(error) }, "The embedded database is away");
        await sleep(REJOIN_EVERY_MS);
      }
    }
    return null;
  }

  return {
    async release() {
      released = true;
      const socket = await current;
      if (socket) await leave(socket);
    },
  };
}

async function leave(socket: Socket): Promise<void> {
  if (!socket.closed) await new Promise((resolve) => socket.once("close", resolve).end());
}

async function joinOwner(): Promise<Socket> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  let starting: { exitCode: number | null; signalCode: string | null } | undefined;
  while (Date.now() < deadline) {
    const socket = await connectIfListening(OWNER_SOCKET);
    // No line means that the owner was closing; the next pass starts a new one.
    const line = socket && (await firstLine(socket));
    if (socket && line === READY) return socket;
    if (socket && line) throw (await leave(socket), new DatabaseDamaged(line));
    if (starting?.exitCode) break;
    if (!socket && (!starting || starting.exitCode === 0 || starting.signalCode)) starting = startOwner();
    await sleep(20);
  }
  throw new FilmroomError(
    "unavailable",
    `The embedded database did not start. See ${homePath("database.log")}.`,
  );
}

function startOwner(): ReturnType<typeof spawn> {
  const output = openSync(homePath("database.log"), "a");
  // Detached, so that Ctrl-C in one terminal does not reach a database that another still uses.
  const child = spawn(process.execPath, [packagePath("dist/node/database.mjs")], {
    detached: true,
    stdio: ["ignore", output, output],
    env: { ...process.env, FILMROOM_HOME: homePath() },
  });
  closeSync(output);
  child.unref();
  return child;
}
