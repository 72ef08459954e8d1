import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { homePath } from "../../config";
import { describeError, FilmroomError } from "../../errors";
import { packagePath } from "../../package-path";
import { connectIfListening, firstLine } from "./socket-lock";

export const OWNER_SOCKET = "owner.sock";
export const READY = "ready";

const START_TIMEOUT_MS = 60_000;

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
  let current = Promise.resolve(await joinOwner());

  const rejoinOnLoss = (socket: Socket): Socket =>
    socket.once("close", () => {
      if (released) return;
      current = joinOwner().then(rejoinOnLoss);
      current.catch((error: unknown) => console.error(describeError(error)));
    });
  rejoinOnLoss(await current);

  return {
    async release() {
      released = true;
      const socket = await current.catch(() => null);
      if (socket && !socket.closed) await new Promise((resolve) => socket.once("close", resolve).end());
    },
  };
}

async function joinOwner(): Promise<Socket> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  let starting: { exitCode: number | null; signalCode: string | null } | undefined;
  while (Date.now() < deadline) {
    const socket = await connectIfListening(OWNER_SOCKET);
    // No line means that the owner was closing; the next pass starts a new one.
    const line = socket && (await firstLine(socket));
    if (socket && line === READY) return socket;
    if (line) throw new FilmroomError("unavailable", line);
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
  const log = openSync(homePath("database.log"), "a");
  // Detached, so that Ctrl-C in one terminal does not reach a database that another still uses.
  const child = spawn(process.execPath, [packagePath("dist/node/database.mjs")], {
    detached: true,
    stdio: ["ignore", log, log],
    env: { ...process.env, FILMROOM_HOME: homePath() },
  });
  closeSync(log);
  child.unref();
  return child;
}
