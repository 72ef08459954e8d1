// The embedded database outlives whoever started it, and goes with its last holder.
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cliJson } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { GOOD_REPLY, startModelServer } from "@/tests/support/model-server";
import { steps, textRun } from "@/tests/support/runs";
import { health, serve, sockets } from "@/tests/support/serve";

test("commands that start together share one new database, in a folder whose path is too long for a socket", async () => {
  const home = path.join(folderWith(), "long-".repeat(30));
  const results = await Promise.all(
    [2, 3, 4].map((turns) => cliJson(home, "import", folderWith({ "run.json": textRun(steps(turns)) }))),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect((await cliJson(home, "list")).json).toHaveLength(3);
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
