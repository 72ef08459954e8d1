import { once } from "node:events";
import { readdirSync } from "node:fs";
import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { cliJson, startCli } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { postgresPrograms, startPostgres } from "@/tests/support/postgres-server";
import { health, serve, sockets } from "@/tests/support/serve";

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
