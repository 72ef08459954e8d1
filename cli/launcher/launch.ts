import { setTimeout as sleep } from "node:timers/promises";
import { isLoopback } from "@/lib/platform/auth/same-machine";
import { environment, homePath } from "@/lib/platform/config";
import { openDatabase } from "@/lib/platform/db/open-database";
import { FilmroomError } from "@/lib/platform/errors";
import { packagePath } from "@/lib/platform/package-path";
import { startImport } from "@/lib/workflows/start-import";
import { warn } from "../output";
import { runHere, stopRequested } from "../run";
import { claimDataFolder, requireFreePort } from "./claims";
import { supervise, type Child } from "./supervise";

const START_TIMEOUT_MS = 60_000;

/** Starts the database, the worker and the web server, and stops them again on Ctrl-C. */
export async function launch({ host, port: wanted }: { host: string; port: number }): Promise<void> {
  if (!isLoopback(host)) {
    throw new FilmroomError(
      "unavailable",
      `Filmroom has no logins, so it listens only on this machine, not on ${host}. Use an SSH tunnel to reach it from another.`,
    );
  }
  const stopped = stopRequested();
  const cleanUps: (() => Promise<void>)[] = [];
  try {
    let address = "";
    cleanUps.push(await claimDataFolder(() => address));
    const port = await requireFreePort(host, wanted);
    address = `http://${host.includes(":") ? `[${host}]` : host}:${port}`;

    const database = await openDatabase();
    cleanUps.push(() => database.close());
    if (database.isNewEmbedded)
      await runHere(await startImport({ from: "example" }, "command"), "Loading the example collection");

    const env = {
      ...process.env,
      FILMROOM_HOME: homePath(),
      HOSTNAME: host,
      PORT: `${port}`,
      NEXT_TELEMETRY_DISABLED: "1",
    };
    const worker = supervise("worker", [packagePath("dist/node/main.mjs"), "worker"], env);
    const web = supervise("web server", [packagePath("dist/node/web.mjs")], env);
    cleanUps.push(async () => void (await Promise.all([web.stop(), worker.stop()])));

    const over = Promise.race([stopped, worker.gaveUp, web.gaveUp]);
    if (await Promise.race([over, ready(worker, address)])) {
      console.log(`Filmroom is ready at ${address}`);
      warn(
        `Data: ${environment().DATABASE_URL ? "the database in DATABASE_URL, and " : ""}${homePath()}. Ctrl-C stops.`,
      );
    }
    await over;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

async function ready(worker: Child, address: string): Promise<true> {
  await worker.ready;
  for (
    const deadline = Date.now() + START_TIMEOUT_MS;
    Date.now() < deadline;
    await sleep(50, null, { ref: false })
  ) {
    if ((await fetch(`${address}/api/health`).catch(() => null))?.ok) return true;
  }
  throw new FilmroomError("unavailable", `The web server did not answer at ${address}.`);
}
