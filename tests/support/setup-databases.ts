import { rmSync } from "node:fs";
import path from "node:path";
import pg from "pg";
import type { TestProject } from "vitest/node";
import { holdEmbeddedDatabase } from "../../lib/platform/db/embedded/hold";
import { startPostgres } from "./postgres-server";
import { scratchFolder } from "./scratch";

/** A data folder and a database for each worker, so that files can run side by side. */
export default async function setup(project: TestProject) {
  const scratch = scratchFolder();
  const server = project.name === "server" ? startPostgres() : undefined;
  const [environments, holds] = [[], []] as [Record<string, string>[], { release(): Promise<void> }[]];

  for (let worker = 1; worker <= project.globalConfig.maxWorkers; worker++) {
    const FILMROOM_HOME = path.join(scratch, `${worker}`);
    if (server) {
      environments.push({ FILMROOM_HOME, DATABASE_URL: await createDatabase(server.url, `worker${worker}`) });
    } else {
      environments.push({ FILMROOM_HOME });
      process.env.FILMROOM_HOME = FILMROOM_HOME;
      holds.push(await holdEmbeddedDatabase());
      delete process.env.FILMROOM_HOME;
    }
  }
  project.provide("environments", environments);

  return async () => {
    await Promise.all(holds.map((hold) => hold.release()));
    server?.stop();
    rmSync(scratch, { recursive: true, force: true });
  };
}

async function createDatabase(serverUrl: string, name: string): Promise<string> {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}
