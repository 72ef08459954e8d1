import { once } from "node:events";
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { folderWith } from "../../../tests/support/files";
import { steps, textRun } from "../../../tests/support/runs";
import { exportRows, finish, importRun, trajectories } from "../../../tests/support/stages";
import { trainedRun } from "../../../tests/support/trained-run";
import { renameCollection } from "../../import/collections";
import { cancelJob } from "../../platform/jobs/control-job";
import { getJob } from "../../workflows/jobs";
import { lineageOf } from "../tournaments/lineage";
import { listTournaments } from "../tournaments/read-tournaments";
import { loadRoundWork } from "../tournaments/round-work";
import { playLog, playPath } from "./play-folder";
import { playSchema } from "./request";
import { startPlay } from "./start-play";

const KEY = "the-student-key";

/** Lists its models as vLLM does, and notes the keys that it is sent. */
async function modelServer(data: object[], key?: string) {
  const keys: (string | undefined)[] = [];
  const server = createServer(({ headers }, response) => {
    keys.push(headers.authorization);
    response.statusCode = !key || headers.authorization === `Bearer ${key}` ? 200 : 401;
    response.end(JSON.stringify({ data }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { address: `http://127.0.0.1:${server.address().port}/v1`, keys };
}

/** A machine with stand-ins for CodeClash, Docker and the adapter's server. */
async function machine({ docker = "exit 0" } = {}) {
  await importRun(textRun(steps(2)));
  const runId = await trainedRun((await exportRows({ target: "original" })).dataset.id);
  const folder = folderWith({ docker: `#!/bin/sh\n${docker}`, codeclash: "#!/bin/sh" });
  chmodSync(path.join(folder, "docker"), 0o755);
  symlinkSync(path.resolve("tests/support/codeclash.mjs"), path.join(folder, "python3"));
  const variables = {
    PATH: `${folder}:${process.env.PATH}`,
    FILMROOM_CODECLASH: "",
    VLLM_API_KEY: KEY,
    ROUND_GATES: folder,
    GITHUB_TOKEN: "set",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const served = [
    { id: `filmroom-${runId}`, parent: "maker/blue", max_model_len: null },
    { id: "maker/blue", max_model_len: 12_000 },
  ];
  const { address } = await modelServer(served, KEY);
  return {
    runId,
    served,
    start: (request = {}) =>
      startPlay(playSchema.parse({ runId, rounds: 2, address, ...request }), "command"),
    allow: (round: number, word = "") => writeFileSync(path.join(folder, `${round}`), word),
  };
}

const roundsImported = async () => (await listTournaments())[0]?.rounds.length;

test("rounds are imported as they finish, linked to the run, and ready for the next cycle", async () => {
  const { runId, start, allow } = await machine();
  const jobId = await start();
  const finishing = finish(jobId);
  allow(1);
  await expect.poll(() => getJob(jobId)).toMatchObject({ status: "running", done: 1, total: 2 });
  expect(await roundsImported()).toBe(1);
  allow(2);
  expect(await getJob(await finishing)).toMatchObject({ status: "done", done: 2 });

  const student = `filmroom-${runId}`;
  const own = await trajectories({ collection: `Played by run ${runId}`, teacher: student });
  expect(own.map(({ round, turns, outcome }) => [round, turns, outcome])).toEqual([
    [1, 2, "won"],
    [2, 2, "won"],
  ]);
  const [tournament] = await listTournaments();
  expect((await loadRoundWork(tournament, 2)).map(({ diff }) => diff)).toEqual(["+round 2", "+round 2"]);
  expect(await lineageOf(student, [tournament])).toMatchObject({ run: { id: runId }, leaked: [] });
  expect(await playLog(jobId)).toContain("GITHUB_TOKEN is unset");
});

test("later rounds follow the collection when it is renamed", async () => {
  const { runId, start, allow } = await machine();
  const jobId = await start();
  const finishing = finish(jobId);
  allow(1);
  await expect.poll(() => getJob(jobId)).toMatchObject({ done: 1 });
  await renameCollection(`Played by run ${runId}`, "cycle 2");
  allow(2);
  await finishing;
  const own = await trajectories({ collection: "cycle 2", teacher: `filmroom-${runId}` });
  expect(own.map(({ round }) => round)).toEqual([1, 2]);
});

test.each([
  ["a cancel", "cancelled", "Removing containers"],
  ["a restart", "failed", "Removing containers"],
  ["a crash", "failed", "No readable games"],
])("%s keeps the finished round, and nothing is played twice", async (cause, status, logged) => {
  const { start, allow } = await machine();
  const [jobId, stopping] = [await start(), new AbortController()];
  const finishing = finish(jobId, stopping.signal);
  allow(1);
  await expect.poll(roundsImported).toBe(1);
  if (cause === "a cancel") await cancelJob(jobId);
  else if (cause === "a restart") stopping.abort();
  else allow(2, "crash");
  await finish(await finishing);
  expect([(await getJob(jobId)).status, await roundsImported()]).toEqual([status, 1]);
  const log = await playLog(jobId);
  expect([log.includes(logged), log.match(/Round 0/g)!.length]).toEqual([true, 1]);
});

test("what is missing is named before anything starts", async () => {
  const { start } = await machine({ docker: "exit 1" });
  vi.stubEnv("FILMROOM_CODECLASH", "/nowhere/codeclash");
  await expect(start()).rejects.toThrow(/CodeClash was not found.*Docker's engine does not answer/);
});

test("an empty cost limit is refused, and not read as none", () => {
  expect(playSchema.safeParse({ runId: "0123abcd", costLimit: "" }).error?.message).toContain(
    "must be a number",
  );
});

test("CodeClash's own error is the job's", async () => {
  const { start, allow } = await machine();
  allow(1, "crash");
  expect((await getJob(await finish(await start()))).error).toBe(
    "CodeClash stopped after 0 of 2 rounds. ValueError: No readable games",
  );
});

test("an adapter or a base that is not served is noticed before anything starts", async () => {
  const { start, served } = await machine();
  served.pop();
  await expect(start()).rejects.toThrow("it does not list maker/blue");
  served[0].id = "another";
  await expect(start()).rejects.toThrow("it does not list filmroom-");
});

test.each([
  ["", "it wants a key"],
  ["wrong", "it refuses the key in VLLM_API_KEY"],
  ["two\nlines", "VLLM_API_KEY has a character that no key can have"],
])("the key %j is refused before anything starts", async (key, cause) => {
  const { start } = await machine();
  vi.stubEnv("VLLM_API_KEY", key);
  await expect(start()).rejects.toThrow(cause);
});

test("the limits fit the shortest context that is really served, and no file or other server gets the key", async () => {
  const { start, allow } = await machine();
  const other = await modelServer([{ id: "rival", max_model_len: 8000 }]);
  for (const round of [1, 2]) allow(round);
  const replyLimitIn = async (request = {}) => {
    const jobId = await finish(await start(request));
    const config = readFileSync(playPath(jobId, "config.yaml"), "utf8");
    expect(config + (await playLog(jobId))).not.toContain(KEY);
    return parse(config).players[0].config.model.model_kwargs.max_tokens;
  };
  expect(await replyLimitIn()).toBe(3000);
  expect(await replyLimitIn({ opponent: "rival", opponentAddress: other.address })).toBe(2000);
  expect(other.keys).toEqual([undefined, undefined]);
});
