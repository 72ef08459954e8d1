import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

// Above Ray's worker ports, and below those that the system hands out. One of those could go to any other connection
// before its program has started.
const [FIRST, END] = [20_000, 32_768];

/** For a program that cannot be told to choose its own. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(FIRST, END);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") continue;
      throw error;
    }
    await once(server.close(), "close");
    return port;
  }
}
