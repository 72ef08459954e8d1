import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { startCli, whenServing } from "../cli";
import { startPostgres } from "../postgres-server";
import { powerSupply } from "./power-cut";
import { killIfAlive, processes } from "./processes";
import { interpose } from "./relay";
import { smallDisk } from "./small-disk";

export type Deployment = Awaited<ReturnType<typeof deploy>>;

const SOCKET = ".s.PGSQL.5432";
const PROGRAMS = {
  web: /next-server|web\.mjs/,
  worker: /main\.mjs worker/,
  database: /database\.mjs/,
  command: /\.mjs list/,
};

/** Filmroom on a disk of its own, with the ways to hurt it. On a server it has a second worker. */
export async function deploy(database: "embedded" | "server") {
  const disk = smallDisk();
  const home = path.join(disk.folder, "home");
  mkdirSync(path.join(home, "run"), { recursive: true });
  const postgres = database === "server" ? startPostgres(disk.folder) : undefined;
  const relay = await interpose(path.join(postgres?.folder ?? path.join(home, "run"), SOCKET));
  // The relay listens in `run`. A server's own files are its own affair.
  const power = powerSupply(home, ["run"]);
  const env = { DATABASE_URL: postgres?.url ?? "", ...power.env };
  const serveOn = (port: string) =>
    whenServing(startCli(home, ["serve", "--port", port, "--example", "none"], env));
  let serve = await serveOn("0");
  let secondWorker = postgres && startCli(home, ["worker"], env);

  const postmaster = () => parseInt(readFileSync(path.join(postgres!.folder, "data/postmaster.pid"), "utf8"));
  const startedHere = (command: RegExp) =>
    processes().filter(
      (one) =>
        one.environment.includes(`FILMROOM_HOME=${home}`) &&
        command.test(one.command) &&
        one.pid !== secondWorker?.child.pid,
    );

  /** As a service manager would. It fails while the dead one's processes linger. */
  async function revivePostgres() {
    for (
      let tries = 1;
      postgres && !processes().some(({ command }) => command.includes(`-D ${postgres.folder}`));
      tries++
    ) {
      try {
        postgres.start();
      } catch (error) {
        if (tries === 50) throw error;
        await sleep(200);
      }
    }
  }

  return {
    place: { home, url: postgres?.url },
    get serve() {
      return serve;
    },
    get secondWorker() {
      return secondWorker;
    },
    /** Runs a command on the same power supply, so that a cut kills it too. */
    command: (...args: string[]) => startCli(home, args, env).ended,
    async query(text: string, ...values: unknown[]) {
      const embedded = { host: path.join(home, "run"), port: 5432, user: "postgres" };
      const client = new pg.Client(postgres?.url ?? embedded).on("error", () => undefined);
      await client.connect();
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
    canFill: disk.canFill,
    cut: relay.cut,
    async kill(target: keyof typeof PROGRAMS) {
      const isPostgres = target === "database" && postgres;
      const victims = isPostgres
        ? processes().filter(({ pid, parent }) => [pid, parent].includes(postmaster()))
        : startedHere(PROGRAMS[target]);
      if (victims.length === 0) throw new Error(`There is no ${target} to kill.`);
      for (const { pid } of victims) killIfAlive(pid);
      if (isPostgres) await sleep(500).then(revivePostgres);
    },
    async cutPower() {
      await power.cut();
      serve = await serveOn(new URL(serve.url).port);
      secondWorker = postgres && startCli(home, ["worker"], env);
    },
    async fillDisk(milliseconds: number) {
      disk.fill();
      await sleep(milliseconds);
      disk.free();
      await sleep(500).then(revivePostgres);
    },
    async remove() {
      secondWorker?.child.kill();
      await Promise.all([serve.stop(), secondWorker?.ended]);
      relay.close();
      try {
        postgres?.stop();
      } finally {
        disk.remove();
        power.remove();
      }
    },
  };
}
