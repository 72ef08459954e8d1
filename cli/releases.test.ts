// Whatever a release stored must open whole. tests/support/releases/README.md says what each one holds.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import type pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checksStamp } from "@/lib/checks/settings";
import { withConnection } from "@/lib/platform/db/connection";
import { cliJson, startServe } from "@/tests/support/cli";
import { folderWith } from "@/tests/support/files";
import { keepOpen } from "@/tests/support/keep-open";
import { postgresPrograms, startPostgres } from "@/tests/support/postgres-server";
import {
  auditedTurns,
  expectedSchema,
  exportHashes,
  hashFile,
  PROVIDER_KEY,
  readRows,
  runCommand,
  type Expected,
} from "@/tests/support/releases/stored";
import { PASSWORD, Visitor } from "@/tests/support/visitor";

const RELEASES = path.resolve(import.meta.dirname, "../tests/support/releases");

/** As "Table.column": what a migration drops or rewrites on purpose. Each needs its own test of where the value went. */
const MIGRATED_COLUMNS = ["Trajectory.checkedWith", "Trajectory.scoredWith"];
/** Derived, and built again in another form. Until then a search reads the text. */
const REBUILT_TABLES = ["SearchEntry"];

interface Installation {
  home: string;
  url: string;
}

async function emptyInstallation(database: string): Promise<Installation> {
  const home = folderWith();
  if (database === "embedded") return (await keepOpen(home), { home, url: "" });
  const server = startPostgres();
  onTestFinished(server.stop);
  return { home, url: server.url };
}

async function query<Result>({ home, url }: Installation, work: (client: pg.Client) => Promise<Result>) {
  vi.stubEnv("FILMROOM_HOME", home);
  vi.stubEnv("DATABASE_URL", url);
  return withConnection(work);
}

/** Later columns and rows are allowed. */
async function expectRows(place: Installation, expected: Expected["rows"]): Promise<void> {
  const found = await query(place, readRows);
  const parse = (row: string) => {
    const parsed = JSON.parse(row);
    // A judge's job gains the id of the recipe whose settings it holds.
    if (parsed.kind === "judge" && parsed.input) delete parsed.input.recipeId;
    return parsed as Record<string, unknown>;
  };
  // A trajectory whose findings were made again carries the stamp of today's rules.
  const stamps = (rows: string[]) =>
    Object.fromEntries(rows.map(parse).map((row) => [row.id, row.checkedWith]));
  for (const [id, stamp] of Object.entries(stamps(expected.Trajectory)))
    expect([stamp, checksStamp([])], id).toContain(stamps(found.Trajectory)[id]);
  // Every trajectory is scored again, by today's analysis and under one set of settings.
  const scoredWith = (rows: string[]) => [...new Set(rows.map((row) => parse(row).scoredWith))];
  expect(scoredWith(found.Trajectory)).toHaveLength(1);
  expect(scoredWith(expected.Trajectory)).not.toContain(scoredWith(found.Trajectory)[0]);
  const recipes = found.Recipe.map((row) => JSON.parse(row));
  for (const { input } of found.Job.map((row) => JSON.parse(row)).filter(({ kind }) => kind === "judge"))
    expect(recipes.find(({ id }) => id === input.recipeId)?.settings).toMatchObject(input.model);
  for (const [table, rows] of Object.entries(expected).filter(([, rows]) => rows.length > 0)) {
    if (REBUILT_TABLES.includes(table)) continue;
    const columns = Object.keys(parse(rows[0])).filter(
      (column) => !MIGRATED_COLUMNS.includes(`${table}.${column}`),
    );
    const values = (row: string) =>
      JSON.stringify(Object.fromEntries(columns.map((column) => [column, parse(row)[column]])));
    const kept = new Set(found[table]?.map(values));
    const lost = rows.map(values).filter((row) => !kept.has(row));
    expect(lost.slice(0, 3), `rows of ${table} that are lost or changed`).toEqual([]);
  }
}

/** The saved address is pointed at a server of the test's own, which accepts only the saved key. */
async function expectHealthy(place: Installation): Promise<void> {
  const server = createServer(({ headers }, response) =>
    response.writeHead(headers.authorization === `Bearer ${PROVIDER_KEY}` ? 200 : 401).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  await query(place, (client) =>
    client.query(`UPDATE "Setting" SET value = value || $1 WHERE key = 'provider openai'`, [{ baseUrl }]),
  );
  const checks: { name: string; status: string }[] = (await cliJson(place, "doctor")).json.checks;
  expect(checks).toContainEqual(expect.objectContaining({ name: "openai", found: `${baseUrl} answers.` }));
  const aboutMachine = ["disk", "python", "backups"];
  expect(checks.filter(({ name, status }) => status !== "ok" && !aboutMachine.includes(name))).toEqual([]);
}

async function expectServed(place: Installation, { token, viewed, rows: stored }: Expected): Promise<void> {
  const { url, stop } = await startServe(place.home, { DATABASE_URL: place.url });
  try {
    const ada = new Visitor(url);
    expect((await ada.api("GET", "/recipes")).status).toBe(401);
    const credentials = { email: "ada@example.com", password: PASSWORD };
    expect(await ada.action("signInAction", credentials)).toMatchObject({ ok: true });
    expect((await ada.api("GET", "/recipes")).json.items).toMatchObject([{ name: "short history" }]);

    const { rows } = await query(place, (client) =>
      client.query<{ page: string }>(`
        SELECT '/jobs/' || id AS page FROM "Job" WHERE status = 'done' UNION ALL SELECT '/datasets/' || id FROM "Dataset"
        UNION ALL SELECT '/training/' || id FROM "Run" UNION ALL SELECT '/spot-checks/' || id FROM "SpotCheck"`),
    );
    for (const page of ["/", ...rows.map(({ page }) => page)]) {
      const response = await ada.request(page);
      expect(response.status, page).toBeLessThan(400);
      // A page that fails after it has begun to stream still answers 200.
      expect(await response.text(), page).not.toMatch(/:E\{\\"digest\\":\\"(?!NEXT_REDIRECT)/);
    }

    const script = new Visitor(url, { authorization: `Bearer ${token}` });
    const views = await query(place, (client) => client.query(`SELECT query FROM "SavedView"`));
    const { items } = (await script.api("GET", `/trajectories?${views.rows[0].query}`)).json;
    expect(items.map(({ id }: { id: string }) => id)).toEqual(viewed);

    const entries = () => query(place, (client) => client.query(`SELECT FROM "SearchEntry"`));
    await expect
      .poll(async () => (await entries()).rowCount, { timeout: 60_000, interval: 500 })
      .toBe(stored.Trajectory.length);
    const { trajectoryId, thought } = stored.Turn.map((row) => JSON.parse(row)).find((turn) => turn.thought);
    const search = encodeURIComponent(thought.slice(0, 40));
    expect((await script.api("GET", `/trajectories?search=${search}`)).json.items).toContainEqual(
      expect.objectContaining({ id: trajectoryId }),
    );
  } finally {
    await stop();
  }
}

/** The first command describes every trajectory, in one job, and the next finds nothing left to do. */
async function expectDescribed(place: Installation): Promise<void> {
  await runCommand(place, "list");
  const described = { task: expect.any(String), tokens: expect.any(Number) };
  for (const row of (await cliJson(place, "list")).json) expect(row).toMatchObject(described);
  const jobs = await query(place, (client) =>
    client.query(`SELECT status, failed FROM "Job" WHERE kind = 'upgrade'`),
  );
  expect(jobs.rows).toEqual([{ status: "done", failed: 0 }]);
}

async function expectWhole(place: Installation, expected: Expected): Promise<void> {
  await expectDescribed(place);
  await expectRows(place, expected.rows);
  for (const [name, hash] of Object.entries(expected.files))
    expect(hashFile(path.join(place.home, name)), name).toBe(hash);
  expect(await runCommand(place, "run", "list")).toMatchObject([{ status: "done", steps: 2 }]);
  for (const [format, hashes] of Object.entries(expected.exports))
    expect(await exportHashes(place, format, folderWith()), format).toEqual(hashes);
  await expectHealthy(place);
  await expectServed(place, expected);

  await runCommand(place, "dataset", "create", "later", "--include", "audited");
  expect(await query(place, (client) => auditedTurns(client, "later"))).toEqual(expected.audited);
}

describe.each(readdirSync(RELEASES).filter((name) => /^\d/.test(name)))(
  "release %s",
  { timeout: 300_000 },
  (release) => {
    const read = (name: string) => brotliDecompressSync(readFileSync(path.join(RELEASES, release, name)));
    const expected = expectedSchema.parse(JSON.parse(read("expected.json.br").toString()));
    const hasServer = postgresPrograms() !== null;

    async function dataFolder(): Promise<Installation> {
      const home = folderWith();
      execFileSync("tar", ["-x", "--no-same-owner", "-f", "-", "-C", home], {
        input: read("data-folder.tar.br"),
      });
      await keepOpen(home);
      return { home, url: "" };
    }

    test("its data folder opens in place", async () => {
      const place = await dataFolder();
      expect(await runCommand(place, "list")).toHaveLength(expected.rows.Trajectory.length);
      await expectWhole(place, expected);
    });

    test.skipIf(!hasServer)("its data folder moves to a server", async () => {
      const backup = path.join(folderWith(), "all.zip");
      await runCommand(await dataFolder(), "backup", backup);
      const place = await emptyInstallation("server");
      await runCommand(place, "restore", backup);
      await expectWhole(place, expected);
    });

    test.each(hasServer ? ["embedded", "server"] : ["embedded"])("its backup restores: %s", async (kind) => {
      const place = await emptyInstallation(kind);
      await runCommand(place, "restore", path.join(RELEASES, release, "backup.zip"));
      await expectWhole(place, expected);
    });
  },
);
