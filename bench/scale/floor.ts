import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { withConnection } from "../../lib/platform/db/connection";
import { readJsonLines } from "../../lib/platform/line-files";
import { postgresPrograms } from "../../tests/support/postgres-server";
import type { Run } from "./runs";

const RUNS_AN_INSERT = 10;

/** The seconds that any importer must take: parse the JSON, and copy its messages into a table with no index. */
export function measureFloor(file: string, serverUrl?: string): Promise<number> {
  return withConnection(async (client) => {
    await client.query("CREATE TABLE floor (text text)");
    const began = performance.now();
    if (serverUrl) await copy(file, serverUrl);
    else {
      // psql waits to be asked for its data, which the embedded database cannot do.
      const texts: string[][] = [];
      const insert = () =>
        client.query("INSERT INTO floor SELECT unnest($1::text[])", [texts.splice(0).flat()]);
      for await (const run of textsIn(file)) if (texts.push(run) === RUNS_AN_INSERT) await insert();
      await insert();
    }
    const seconds = (performance.now() - began) / 1000;
    await client.query("DROP TABLE floor");
    return seconds;
  });
}

async function* textsIn(file: string): AsyncGenerator<string[]> {
  for await (const run of readJsonLines(file))
    yield (run as Run["document"]).messages.map(({ content }) => content);
}

async function copy(file: string, serverUrl: string): Promise<void> {
  const command = [serverUrl, "-qc", "COPY floor FROM STDIN CSV"];
  const psql = spawn(path.join(postgresPrograms() ?? "", "psql"), command, {
    stdio: ["pipe", "inherit", "inherit"],
  });
  async function* rows(): AsyncGenerator<string> {
    for await (const texts of textsIn(file))
      yield texts.map((text) => `"${text.replaceAll('"', '""')}"\n`).join("");
  }
  await Promise.all([pipeline(rows(), psql.stdin), once(psql, "close")]);
  if (psql.exitCode !== 0) throw new Error("COPY failed.");
}
