import { Validator } from "@seriousme/openapi-schema-validator";
import { unzipSync, zipSync } from "fflate";
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cliJson } from "@/tests/support/cli";
import { startModelServer } from "@/tests/support/model-server";
import { steps, textRun } from "@/tests/support/runs";
import { startTeam } from "@/tests/support/team";
import { Visitor } from "@/tests/support/visitor";

const ABOUT_ONE_MESSAGE = ["date", "connection", "keep-alive", "transfer-encoding"];

let team: Awaited<ReturnType<typeof startTeam>>;
let script: Visitor;

beforeAll(async () => {
  team = await startTeam();
  const { value } = await team.admin.action("createTokenAction", { name: "script", role: "admin" });
  script = new Visitor(team.url, { authorization: `Bearer ${value}` });
});
afterAll(() => team.close());

const get = async (address: string) => (await script.api("GET", address)).json;
const post = async (address: string, body?: unknown) => (await script.api("POST", address, body)).json;
const unzipped = async (address: string) =>
  Object.keys(unzipSync(new Uint8Array(await (await script.request(`/api/v1${address}`)).arrayBuffer())));

/** HEAD must answer as GET does, without the body. Gives their status. */
async function headStatus(address: string, visitor = script) {
  async function answerTo(method: string) {
    const response = await visitor.request(address, { method, headers: { "accept-encoding": "identity" } });
    const headers = [...response.headers].filter(([name]) => !ABOUT_ONE_MESSAGE.includes(name));
    return { status: response.status, headers, hasBody: (await response.arrayBuffer()).byteLength > 0 };
  }
  const whole = await answerTo("GET");
  expect([whole.hasBody, await answerTo("HEAD")], address).toEqual([true, { ...whole, hasBody: false }]);
  return whole.status;
}

async function finished(jobId: string) {
  await expect.poll(() => get(`/jobs/${jobId}`)).toMatchObject({ status: "done" });
  return get(`/jobs/${jobId}`);
}

async function inPages(address: string) {
  const items = [];
  for (let after = ""; ;) {
    const page = await get(`${address}?limit=2${after}`);
    items.push(...page.items);
    if (page.next === null) return items;
    after = `&after=${page.next}`;
  }
}

test("a script imports, rewrites, reviews, exports and makes a run", async () => {
  const run = (task: string) => Buffer.from(JSON.stringify(textRun(steps(3), { task })));
  const archive = zipSync({
    "a.json": run("Find the quokka."),
    "b.json": run("Other."),
    "c.json": Buffer.from("{"),
  });
  const { result } = await finished((await post("/imports?collection=sent&name=runs.zip", archive)).id);
  expect(result).toMatchObject({
    imported: 2,
    turns: 6,
    failed: [{ file: expect.stringContaining("c.json") }],
  });
  const { items: found } = await get("/trajectories?search=quokka");
  expect(found).toEqual((await cliJson(team.home, "list", "--search", "quokka")).json);
  expect((await get("/trajectories?where=quokka+turns:>0")).items).toEqual(found);
  const [{ id: trajectory }] = found;

  const model = await startModelServer();
  onTestFinished(model.close);
  const recipe = await post("/recipes", {
    name: "mine",
    settings: { provider: "openai", model: "m", baseUrl: model.baseUrl },
  });
  expect((await get("/recipes")).items).toContainEqual(recipe);
  const selection = { collection: "sent" };
  expect(await finished((await post("/rewrites", { selection, recipeId: recipe.id })).id)).toMatchObject({
    done: 6,
  });
  const row = {
    trajectory,
    turn: 2,
    obs: "It held contents 1.",
    thought: "The second part may differ.",
    act: "Read part2.py.",
  };
  expect(await post("/rewrites/import", `${JSON.stringify(row)}\n`)).toMatchObject({ imported: 1 });

  const approval = { trajectory, turn: 2, version: 2, decision: "approve", requestId: randomUUID() };
  for (const verdict of [
    approval,
    approval,
    { trajectory, turn: 1, version: 1, decision: "reject", reason: "superficial" },
  ])
    await post("/verdicts", verdict);
  const mistake = await post("/verdicts", { trajectory, turn: 3, version: 1, decision: "approve" });
  await script.api("DELETE", `/verdicts/${mistake.requestId}`);
  expect(await get(`/trajectories/${trajectory}`)).toMatchObject({
    turns: ["rejected", "approved", "pending"].map((status) => ({ rewrite: { status } })),
  });
  expect((await get(`/verdicts?trajectory=${trajectory}`)).items).toMatchObject([
    { turn: 2, reviewer: "ada" },
    { reason: "superficial" },
    { retracted: true },
  ]);

  const dataset = await post("/datasets", { name: "sent", settings: { selection, preset: "whole" } });
  await finished(dataset.jobId);
  expect((await get(`/datasets/${dataset.id}`)).manifest.counts).toMatchObject({ trainedTurns: 1 });
  await finished((await post(`/datasets/${dataset.id}/exports`, {})).id);
  expect(await unzipped(`/datasets/${dataset.id}/exports/messages`)).toContain("train.jsonl");
  const control = await post(`/datasets/${dataset.id}/control`);
  await finished(control.jobId);
  expect(await post(`/datasets/${dataset.id}/control`)).toMatchObject({ id: control.id, parentVersion: 1 });
  const versions = `/datasets/${dataset.id}/versions`;
  expect((await post(versions, { settings: { sead: 3 } })).error.message).toContain("sead");
  const next = await post(versions, { settings: { seed: 3 } });
  expect(next).toMatchObject({ name: "sent", version: 2, settings: { ...dataset.settings, seed: 3 } });
  await finished(next.jobId);

  const request = { datasetId: dataset.id, preset: "cpu-demo" };
  expect((await post("/runs", { ...request, settings: { model: "/etc" } })).error.message).toContain(
    "local/NAME",
  );
  const bundle = await post("/runs", { ...request, backend: "bundle", settings: { maxSteps: 3 } });
  await finished(bundle.job.id);
  expect(await get(`/runs/${bundle.id}`)).toMatchObject({ status: "waiting", settings: { maxSteps: 3 } });
  expect(await unzipped(`/runs/${bundle.id}/bundle`)).toContain(`filmroom-${bundle.id}/run.py`);
  for (const download of [`/v1/datasets/${dataset.id}/exports/messages`, `/runs/${bundle.id}/bundle`])
    expect(await headStatus(`/api${download}`)).toBe(200);

  for (const list of ["/trajectories", "/verdicts", "/datasets", "/jobs"]) {
    const { items } = await get(list);
    expect(items.length).toBeGreaterThan(2);
    expect((await inPages(list)).map((item) => item.id ?? item)).toEqual(
      items.map((item: { id?: string }) => item.id ?? item),
    );
  }

  expect(await get(`/datasets/${dataset.id}/deletion`)).toMatchObject({
    blockers: [{ id: bundle.id }],
    keeps: [{ id: control.id }],
  });
  expect((await get(`/runs/${bundle.id}/deletion`)).removes).toMatchObject([{}, { kind: "bundle" }]);
  for (const path of [`/runs/${bundle.id}`, `/datasets/${dataset.id}`]) {
    await script.api("DELETE", path);
    expect((await get(path)).error.code).toBe("not-found");
  }
});

test.each([
  ["GET", "/nothing", undefined, 404, "not-found", "openapi.json"],
  ["PUT", "/jobs", undefined, 404, "not-found", "no PUT"],
  ["GET", "/trajectories/absent", undefined, 404, "not-found", "absent"],
  ["GET", "/trajectories/%zz", undefined, 400, "invalid", "percent-encoded"],
  ["POST", "/jobs/%E0%A4/cancel", undefined, 400, "invalid", "percent-encoded"],
  ["GET", "/trajectories/%25zz", undefined, 404, "not-found", "%zz"],
  ["GET", "/trajectories/caf%C3%A9", undefined, 404, "not-found", "café"],
  ["GET", "/trajectories?after=deleted", undefined, 404, "not-found", "deleted"],
  ["GET", "/trajectories?where=-risk:lop", undefined, 400, "invalid", "Did you mean loop"],
  ["GET", "/trajectories?limit=1001", undefined, 400, "invalid", "limit"],
  ["GET", "/trajectories?colection=sent", undefined, 400, "invalid", "colection"],
  [
    "POST",
    "/rewrites",
    { selection: { colection: "sent" }, recipeId: null },
    400,
    "invalid",
    "selection.colection",
  ],
  ["GET", "/jobs?after=nothing", undefined, 404, "not-found", "nothing"],
  ["POST", "/verdicts", undefined, 400, "invalid", "trajectory"],
  ["POST", "/verdicts", "{", 400, "invalid", "not JSON"],
  ["POST", "/verdicts", "1".repeat(300_000), 400, "invalid", "256 KB"],
  [
    "POST",
    "/verdicts",
    { trajectory: "a", turn: 1, version: 1, decision: "reject" },
    400,
    "invalid",
    "reason",
  ],
  ["POST", "/imports?collection=x&name=../../out", "{}", 400, "invalid", "relative path"],
  ["POST", "/jobs/absent/cancel", undefined, 404, "not-found", "absent"],
])("%s %s has the one error shape (%#)", async (method, address, body, status, code, cause) => {
  expect(await script.api(method, address, body)).toEqual({
    status,
    json: { error: { code, message: expect.stringContaining(cause) } },
  });
});

test.each(["/%zz", "/trajectories/%zz", "/jobs/100%", "/jobs/%FF", "/api/jobs/%zz", "/_next/static/%zz.js"])(
  "the malformed path %s is a bad request, signed in or not",
  async (address) => {
    for (const visitor of [team.admin, new Visitor(team.url)]) {
      const response = await visitor.request(address);
      expect([response.status, await response.text()]).toEqual([
        400,
        expect.stringContaining("percent-encoded"),
      ]);
    }
  },
);

test.each([
  ["/api/v1/trajectories", 200],
  ["/api/v1/trajectories?limit=1001", 400],
  ["/api/v1/trajectories/absent", 404],
  ["/api/v1/datasets/absent/exports/messages", 404],
  // Only POST is here, and HEAD must not run it.
  ["/api/v1/rereads", 404],
  ["/api/trajectories.csv", 200],
])("HEAD %s answers as GET does, and to the same people", async (address, status) => {
  expect([await headStatus(address), await headStatus(address, new Visitor(team.url))]).toEqual([
    status,
    401,
  ]);
});

test("the OpenAPI document is valid, and has the schemas' own limits", async () => {
  const document = await get("/openapi.json");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  expect(document.paths["/trajectories"].get.parameters).toContainEqual(
    expect.objectContaining({
      name: "limit",
      in: "query",
      required: false,
      schema: expect.objectContaining({ maximum: 1000 }),
    }),
  );
});

test("a risk is cleared and restored, by the API and by the command", async () => {
  const idle = { command: "true" };
  const run = Buffer.from(JSON.stringify(textRun([idle, idle, idle, ...steps(1)], { task: "Idle." })));
  await finished((await post("/imports?collection=idle&name=idle.json", run)).id);
  const [{ id, weight }] = (await get("/trajectories?collection=idle")).items;
  const address = `/trajectories/${id}/cleared-risks/loop`;

  expect([weight, await post(address)]).toMatchObject([0.5, { risks: [], weight: 1 }]);
  expect((await get(`/trajectories/${id}`)).foundRisks).toMatchObject([
    { risk: "loop", cleared: true, turns: [{ turn: 2 }, { turn: 3 }] },
  ]);
  expect((await cliJson(team.home, "clear-risk", id, "loop", "--undo")).json).toMatchObject({ weight });
  expect((await cliJson(team.home, "clear-risk", id, "loop")).json).toMatchObject({ weight: 1 });
  expect((await script.api("DELETE", address)).json).toMatchObject({ risks: ["loop"], weight });
});
