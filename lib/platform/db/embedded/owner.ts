import { once } from "node:events";
import { rm } from "node:fs/promises";
import net from "node:net";
import path from "node:path";
import { homePath } from "../../config";
import { describeError } from "../../errors";
import { log } from "../../log";
import { startAutovacuum } from "./autovacuum";
import { databaseFolder, markSynced } from "./database-folder";
import { OWNER_SOCKET, READY } from "./hold";
import { createPooler } from "./pooler";
import { socketFolder } from "./socket-folder";
import { listenExclusively } from "./socket-lock";
import { openSyncingDatabase } from "./syncing";

// The command that started this process may die before it connects.
const FIRST_HOLDER_TIMEOUT_MS = 10_000;

/** Opens the embedded database, and serves it until no process is using it. */
export async function ownDatabase(): Promise<void> {
  const holders = new Set<net.Socket>();
  let lastHolderLeft = withResolver<void>();
  const terminated = withResolver<true>();
  const greeting = withResolver<string>();
  let closing = false;

  const control = net.createServer({ allowHalfOpen: true }, (socket) => {
    const leave = (): void => {
      holders.delete(socket);
      // The last client's socket stays open until this process exits, which tells that client that the files are closed.
      if (holders.size > 0) socket.destroy();
      else lastHolderLeft.resolve();
    };
    socket.on("error", leave).on("end", leave).resume();
    if (closing) return;
    holders.add(socket);
    void greeting.promise.then((line) => socket.writable && socket.write(`${line}\n`));
  });
  if (!(await listenExclusively(control, OWNER_SOCKET))) return;
  process.once("SIGTERM", () => terminated.resolve(true));

  const stop = await serve().then(
    (stopServing) => (greeting.resolve(READY), stopServing),
    (error: unknown) => {
      log.error({ err: error }, "The embedded database could not be opened");
      greeting.resolve(
        `The embedded database in ${homePath()} could not be opened: ${describeError(error).split("\n")[0]}. \`filmroom doctor\` says what to do.`,
      );
    },
  );
  // Only now, since a long recovery keeps this process from accepting the holder that is waiting.
  setTimeout(() => holders.size === 0 && lastHolderLeft.resolve(), FIRST_HOLDER_TIMEOUT_MS);
  // A holder may have left while the database was opening, and another come since.
  while (!(await Promise.race([terminated.promise, lastHolderLeft.promise])) && holders.size > 0)
    lastHolderLeft = withResolver();
  closing = true;
  await stop?.();
  control.close();
}

async function serve(): Promise<() => Promise<void>> {
  const database = await openSyncingDatabase(await databaseFolder());
  const pooler = createPooler(database);
  const socketPath = path.join(socketFolder(), ".s.PGSQL.5432");
  await rm(socketPath, { force: true });
  await once(pooler.server.listen(socketPath), "listening");
  const stopUpkeep = startAutovacuum();
  return async () => {
    stopUpkeep();
    await pooler.close();
    await database.close();
    await markSynced();
  };
}

function withResolver<Value>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((settle) => (resolve = settle));
  return { promise, resolve };
}
