import { once } from "node:events";
import { readdirSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cliJson, startCli, startServe } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { GOOD_REPLY, startModelServer } from "@/tests/support/model-server";
import { postgresPrograms, startPostgres } from "@/tests/support/postgres-server";

async function serve(home: string, env?: Record<string, string>) {
  const server = await startServe(home, env);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

const health = (url: string) =>
  fetch(`${url}/api/health`).then(
    ({ status }) => status,
    () => "closed",
  );
const sockets = (home: string) => readdirSync(path.join(home, "run"));

test("serve loads the example, shares its database, explains a clash in one line, and stops everything on Ctrl-C", async () => {
  const home = folderWith();
  const { url, stop } = await serve(home);
  expect(await health(url)).toBe(200);
  expect((await cliJson(home, "list")).json).toHaveLength(12);

  const oneLine = (cause: string) => ({
    status: 1,
    stderr: expect.stringMatching(new RegExp(`^.*${cause}.*\\n$`)),
  });
  expect(await startCli(home, ["serve", "--port", "0"]).ended).toMatchObject(
    oneLine(`in use by the Filmroom at ${url}`),
  );
  expect(await startCli(folderWith(), ["serve", "--port", new URL(url).port]).ended).toMatchObject(
    oneLine("is already in use"),
  );

  for (const page of ["/", "/api/health"]) {
    const [response] = await once(get(url + page, { headers: { host: "rebound.example" } }), "response");
    expect(response.resume().statusCode).toBe(403);
  }

  expect((await stop()).status).toBe(0);
  expect([await health(url), sockets(home)]).toEqual(["closed", []]);
});

test("unless told otherwise, a first start loads the bug-fixing example, which the command loads too", async () => {
  const home = folderWith();
  const { child, output, ended } = startCli(home, ["serve", "--port", "0"]);
  onTestFinished(async () => void (child.kill("SIGINT"), await ended));
  await expect.poll(() => output.stdout, { timeout: 120_000 }).toContain("is ready");
  expect((await cliJson(home, "list")).json).toHaveLength(11);
  expect((await cliJson(home, "example")).json).toMatchObject({
    collection: "Example: bug fixes",
    imported: 0,
    duplicates: 11,
  });
});

test("when the launcher is killed its children follow, and the folder opens again", async () => {
  const home = folderWith();
  await cliJson(home, "list");
  const first = await serve(home);
  await first.stop("SIGKILL");
  await expect.poll(() => sockets(home)).toEqual(["serve.sock"]);
  expect(await health(first.url)).toBe("closed");
  expect(await health((await serve(home)).url)).toBe(200);
  expect((await cliJson(home, "list")).json, "only a new database gets the example").toEqual([]);
});

test("a command finishes although the server that started the database stops under it", async () => {
  const home = folderWith();
  const { stop } = await serve(home);
  const model = await startModelServer(async () => (await stop(), GOOD_REPLY));
  onTestFinished(model.close);
  expect(
    await cliJson(home, "rewrite", "--provider", "openai", "--model", "m", "--base-url", model.baseUrl),
  ).toMatchObject({ status: 0, json: { rewritten: 8 } });
});

test.skipIf(!postgresPrograms())(
  "with DATABASE_URL, serve uses that server and loads no example",
  async () => {
    const [home, postgres] = [folderWith(), startPostgres()];
    onTestFinished(postgres.stop);
    const { url } = await serve(home, { DATABASE_URL: postgres.url });
    expect(await (await fetch(url)).text()).toContain("Start by importing");
    expect(readdirSync(home)).not.toContain("database");
  },
);
