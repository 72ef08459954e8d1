import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExampleName } from "@/lib/import/example/examples";
import { startImport } from "@/lib/import/start-import";
import { hasAccounts } from "@/lib/platform/auth/accounts";
import { invite } from "@/lib/platform/auth/invitations";
import { isShared } from "@/lib/platform/auth/own-site";
import { environment, homePath } from "@/lib/platform/config";
import { requireKnownFolder } from "@/lib/platform/db/folder-version";
import { openDatabase } from "@/lib/platform/db/open-database";
import { FilmroomError } from "@/lib/platform/errors";
import { packagePath } from "@/lib/platform/package-path";
import { warn } from "../output";
import { runHere, scanStoredTrajectories, stopRequested } from "../run";
import { claimDataFolder, requireFreePort } from "./claims";
import { scheduleBackups } from "./schedule-backups";
import { supervise, type Child } from "./supervise";

const START_TIMEOUT_MS = 60_000;

/** The wildcard hosts, each with the loopback address that reaches it. */
const LOOPBACK_FOR_WILDCARD: Partial<Record<string, string>> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

const addressOf = (host: string, port: number): string =>
  `http://${host.includes(":") ? `[${host}]` : host}:${port}`;

interface Options {
  host: string;
  port: number;
  /** What a new embedded database starts with. */
  example: ExampleName | "none";
}

/** Starts the database, the worker and the web server, and stops them again on Ctrl-C. */
export async function launch({ host, port: wanted, example }: Options): Promise<void> {
  process.env.FILMROOM_LISTENS_ON = host;
  requireKnownFolder();
  const stopped = stopRequested();
  const cleanUps: (() => Promise<void>)[] = [];
  try {
    let address = "";
    cleanUps.push(await claimDataFolder(() => address));
    const port = await requireFreePort(host, wanted);
    const ownAddress = addressOf(LOOPBACK_FOR_WILDCARD[host] ?? host, port);
    address = new URL(
      environment().FILMROOM_URL ?? addressOf(LOOPBACK_FOR_WILDCARD[host] ? hostname() : host, port),
    ).origin;

    const database = await openDatabase();
    cleanUps.push(() => database.close());
    await scanStoredTrajectories();
    if (database.isNewEmbedded && example !== "none")
      await runHere(
        await startImport({ from: "example", name: example }, "command"),
        "Loading the example collection",
      );
    const firstLink = isShared() && !(await hasAccounts()) && (await invite({ name: null, role: "admin" }));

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
    if (await Promise.race([over, ready(worker, ownAddress)])) {
      announce(ownAddress, address, firstLink);
      cleanUps.push(scheduleBackups(env, { startNow: !database.isNewEmbedded }));
    }
    await over;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

function announce(ownAddress: string, address: string, firstLink: string | false): void {
  const forOthers = isShared() && address !== ownAddress ? ` and, for others, at ${address}` : "";
  const forAdmin = firstLink ? `\nMake the first admin, with this one-time link: ${address}${firstLink}` : "";
  console.log(`Filmroom is ready at ${ownAddress}${forOthers}${forAdmin}`);
  if (isShared() && address.startsWith("http:"))
    warn("Passwords cross the network unencrypted. Use a TLS proxy, and set FILMROOM_URL to its address.");
  warn(
    `Data: ${environment().DATABASE_URL ? "the database in DATABASE_URL, and " : ""}${homePath()}. Ctrl-C stops.`,
  );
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
