import type { PGlite } from "@electric-sql/pglite";
import net from "node:net";
import { log } from "../../log";
import { ConnectionScheduler, WEB_APPLICATION_NAME, type ClientKind } from "./connection-scheduler";
import { throttleSettings } from "./job-throttle";
import { clientMessages, leavesIdle, query, SYNC, typeOf, STARTUP_REPLY, wholeRequests } from "./wire";

export interface Pooler {
  server: net.Server;
  close(): Promise<void>;
}

/**
 * PGlite has one backend. This gives it to one connection at a time, from that connection's first message until
 * it is idle again, so that statements and transactions never interleave.
 */
export function createPooler(database: PGlite): Pooler {
  const sockets = new Set<net.Socket>();
  const scheduler = new ConnectionScheduler();
  let isThrottling = false;

  async function acquire(kind: ClientKind): Promise<() => void> {
    const release = await scheduler.acquire(kind);
    if (isThrottling !== scheduler.pagesAreActive) {
      isThrottling = !isThrottling;
      await execute(query(throttleSettings(isThrottling)));
    }
    return release;
  }

  async function execute(request: Buffer): Promise<Buffer> {
    try {
      // Not execProtocolRaw, which keeps every row that it has ever sent. Copied, since PGlite reuses its output buffer.
      const parts: Buffer[] = [];
      await database.execProtocolRawStream(request, { onRawData: (part) => parts.push(Buffer.from(part)) });
      return Buffer.concat(parts);
    } catch (error) {
      // SQL errors come back as replies, so this is a crash. The processes that use the database will start it again.
      log.error({ err: error }, "The embedded database crashed");
      process.exit(1);
    }
  }

  async function serve(socket: net.Socket): Promise<void> {
    const messages = clientMessages(socket);
    let release: (() => void) | undefined;
    try {
      const startUp = await messages.next();
      const kind = !startUp.done && startUp.value.includes(`\0${WEB_APPLICATION_NAME}\0`) ? "page" : "job";
      socket.write(STARTUP_REPLY);
      for await (const request of wholeRequests(messages)) {
        if (typeOf(request) === "X") break;
        release ??= await acquire(kind);
        const reply = await execute(request);
        if (reply.length > 0) socket.write(reply);
        if (leavesIdle(request, reply)) {
          release();
          release = undefined;
        }
      }
    } catch {
      // The client disconnected. Its open transaction is rolled back below.
    }
    if (release) {
      await execute(SYNC);
      await execute(query("ROLLBACK"));
      release();
    }
  }

  const server = net.createServer((socket) => {
    sockets.add(socket.on("error", () => undefined));
    void serve(socket).finally(() => sockets.delete(socket.destroy()));
  });

  return {
    server,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await scheduler.acquire("job");
    },
  };
}
