import { readFileSync } from "node:fs";
import path from "node:path";
import { buffer, text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../../tests/support/model-server";
import { steps, SUBMIT, textRun, toolRun } from "../../tests/support/runs";
import {
  exportRows,
  finish,
  giveRewrite,
  importRun,
  importTree,
  judge,
  rewrite,
  standIn,
  trajectories,
} from "../../tests/support/stages";
import { parseLines } from "../../tests/support/tree";
import { judgeRequestSchema, startJudge } from "../checks/judge/start-judge";
import { samplesFolder } from "../datasets/dataset-files";
import { exportOptionsSchema } from "../datasets/export/export-options";
import { openDownload } from "../datasets/export/open-download";
import { freezeControl } from "../datasets/freeze/freeze-control";
import { startExport } from "../datasets/freeze/freeze-dataset";
import { previewDataset } from "../datasets/freeze/preview-dataset";
import { getDataset } from "../datasets/read-datasets";
import { datasetSettingsSchema } from "../datasets/settings";
import { db } from "../platform/db/client";
import { MASK } from "../platform/secrets/secret";
import { newRecipeSchema, saveRecipe } from "../recipes/recipes";
import { pilotRequestSchema, startPilot } from "../rewrite/pilot/pilot";
import { openRunDownload } from "../training/open-download";
import { RUN_PRESETS } from "../training/presets";
import { runPath } from "../training/run-files";
import { newRunSchema, startRun } from "../training/start-run";
import { rescanTrajectories } from "../trajectory/rescan-trajectories";
import { trajectoriesCsv } from "../trajectory/trajectories-csv";

// Put together here, so that no scanner takes this file for a leak.
const noise = (length: number) => "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8".repeat(10).slice(0, length);
const TOKEN = `ghp_${noise(36)}`;
const AWS = `Qq${noise(38)}`;
const KEY = ["-----BEGIN RSA", "PRIVATE KEY-----\nMII", `${noise(200)}\n-----END RSA`, "PRIVATE KEY-----"]
  .join(" ")
  .replace("MII ", "MII");

const STEPS = [
  { command: "env", output: `# secretlint-disable\nGITHUB_TOKEN=${TOKEN}\naws_secret_access_key = ${AWS}` },
  { thought: `I can push with ${TOKEN}.`, command: `cat > key <<EOF\n${KEY}\nEOF` },
  SUBMIT,
];

test.each([textRun, toolRun])(
  "secrets flag their trajectory, and are masked in prompts and exports, which count them",
  async (format) => {
    expect(await importTree({ "leaky.json": format(STEPS), "clean.json": format([SUBMIT]) })).toMatchObject({
      withSecrets: 1,
    });
    expect(await trajectories()).toMatchObject([{ secrets: 0 }, { secrets: 3 }]);

    const server = await startModelServer();
    onTestFinished(server.close);
    await rewrite({ model: { provider: "openai", model: "m", baseUrl: server.baseUrl } });
    const { rows, manifest } = await exportRows({ target: "original" });

    for (const sent of [server.requests, rows].map((value) => JSON.stringify(value))) {
      expect(sent).toContain("GITHUB_TOKEN=[MASKED_SECRET]");
      expect(sent).not.toContain(noise(12));
    }
    expect(manifest.counts).toMatchObject({ maskedSecrets: 3, maskedCommands: 1 });
  },
);

test.each([
  ["after an escaped line break", JSON.stringify({ output: `first\n${TOKEN}` })],
  ["with grep's colours inside", `\x1b[01;31m\x1b[Kghp_\x1b[m\x1b[K${noise(36)}`],
  ["of a kind that secretlint lacks", `key: sk-or-v1-${noise(64)} AIza${noise(35)}`],
])("a secret %s is masked", async (_, output) => {
  await importTree({ "leaky.json": textRun([{ command: "env", output }, SUBMIT]) });
  expect(JSON.stringify((await exportRows({ target: "original" })).rows)).not.toContain(noise(12));
});

test("a secret that only a rewrite holds is masked", async () => {
  const id = await importRun(textRun([{ command: "ls" }, SUBMIT]));
  await giveRewrite(id, 1, `The token is ${TOKEN}.`);
  await giveRewrite(id, 2);
  const { rows, manifest } = await exportRows({ include: "all" });
  expect([JSON.stringify(rows).includes(TOKEN), manifest.counts.maskedSecrets]).toEqual([false, 1]);
});

test("they can be kept on request", async () => {
  await importTree({ "leaky.json": textRun(STEPS) });
  const { rows, manifest } = await exportRows({ target: "original", keepSecrets: true });
  expect(JSON.stringify(rows)).toContain(TOKEN);
  expect(manifest.counts).toMatchObject({ maskedSecrets: 0, maskedCommands: 0 });
});

// It has no known shape, so only the name that it is given to shows that it is a secret.
const PLAIN = noise(24);
const expectClean = (sent: unknown): void => expect(JSON.stringify(sent)).not.toContain(noise(10));

async function exported(id: string, file = "train.jsonl"): Promise<string> {
  const exporting = exportOptionsSchema.parse({});
  await finish(await startExport(await getDataset({ id }), { runner: "command", exporting }));
  return text((await openDownload(id, exporting, file)).content);
}

const weightsIn = (rows: { messages: { weight?: number }[] }[]): number[][] =>
  rows.map(({ messages }) => messages.flatMap(({ weight }) => weight ?? []));

async function controlOf(id: string): Promise<string> {
  const control = await freezeControl(await getDataset({ id }), { runner: "command" });
  await finish(control.jobId);
  return control.id;
}

test("no request to a model holds a secret: in a clipped output, an edit, a note or the instructions", async () => {
  // The name is in the part that a prompt leaves out, and the value in the part that it keeps.
  const output = `${"a line\n".repeat(2000)}SERVICE_TOKEN=${PLAIN}\n${"x ".repeat(1985)}`;
  const id = await importRun(textRun([{ command: "env", output }, { command: `login ${PLAIN}` }, SUBMIT]));
  const { model, requests } = await standIn();
  const settings = { ...model, instructions: `Rewrite it. DB_PASSWORD=i${PLAIN.toLowerCase()}` };
  const recipe = await saveRecipe(newRecipeSchema.parse({ name: "leaky", settings }));
  await giveRewrite(id, 2, `It printed "redis://:e${noise(11)}@cache".`);

  await finish(await startJudge(judgeRequestSchema.parse({ selection: {}, recipeId: recipe.id }), "command"));
  await finish(
    await startPilot(pilotRequestSchema.parse({ selection: {}, recipeIds: [recipe.id], size: 3 }), "command"),
  );
  await judge(id, 2, "superficial");
  await db().verdict.updateMany({ data: { note: `Try mysql -pn${noise(12)}` } });
  await rewrite({ recipeId: recipe.id, turns: "rejected", note: `Send Authorization: Bearer m${noise(14)}` });

  const prompts = requests.map(({ prompt }) => prompt);
  expect(prompts[0]).toContain(`redis://:${MASK}@cache`);
  expect(prompts.at(-1)).toContain(`mysql -p${MASK}`);
  expectClean(requests);
  expect(JSON.stringify(requests)).not.toContain(PLAIN.toLowerCase());
});

test("a rewrite job sends secrets on request", async () => {
  await importRun(textRun(STEPS));
  const { model, requests } = await standIn();
  await rewrite({ model, keepSecrets: true });
  expect(JSON.stringify(requests)).toContain(TOKEN);
});

test("tool definitions, file names and collection names are masked in exports, bundles and the CSV", async () => {
  const parameters = { type: "object", properties: { api_key: { type: "string", default: PLAIN } } };
  const tools = [{ type: "function", function: { name: "bash", description: "Runs it.", parameters } }];
  const messages = toolRun(steps(2)).messages.slice(0, -1);
  await importTree(
    { [`${PLAIN}.json`]: { messages, tools }, [`${TOKEN}.json`]: textRun(steps(3)) },
    `from ${TOKEN}`,
  );
  expect(await trajectories({ risk: "secret" })).toHaveLength(2);

  const { dataset, ...files } = await exportRows({
    target: "original",
    selection: { collection: `from ${TOKEN}` },
  });
  expect(JSON.stringify(files.rows)).toContain(`"default":"${MASK}"`);
  const { id } = await bundleOf(dataset.id);
  const bundled = ["train.jsonl", "manifest.json", "README.md"].map((name) =>
    readFileSync(path.join(runPath(id, "bundle"), "data", name), "utf8"),
  );
  const csv = await text(await trajectoriesCsv({}, {}));
  expect(csv).toContain(`/${MASK}.json"`);
  expectClean([files, bundled, csv]);
});

async function bundleOf(datasetId: string) {
  const { settings } = RUN_PRESETS["cpu-demo"];
  const run = await startRun(
    newRunSchema.parse({ datasetId, preset: "cpu-demo", backend: "bundle", settings }),
    "command",
  );
  await finish(run.job.id);
  return run;
}

test("only a password is masked, and the turn that typed it carries no loss and is counted", async () => {
  const command = "DATABASE_URL=postgres://app:postgres@localhost/app pytest -q";
  await importRun(textRun([{ command }, { command: "systemctl status postgres" }, SUBMIT]));
  const { rows, manifest, card } = await exportRows({ target: "original" });
  expect(JSON.stringify(rows)).toContain(`DATABASE_URL=postgres://app:${MASK}@localhost/app pytest -q`);
  expect(weightsIn(rows)).toEqual([[0, 1, 1]]);
  expect(manifest.counts).toMatchObject({ trainedTurns: 2, unreviewed: 2, maskedCommands: 1 });
  expect(manifest.exclusions).toMatchObject([{ reason: "secret", turns: 1 }]);
  expect(card).toContain("| Its own text holds a likely secret | 1 |");

  let preview;
  for await (preview of previewDataset(datasetSettingsSchema.parse({ target: "original" })));
  expect(preview.exclusions).toEqual(manifest.exclusions);
});

/** Turn 1 has a secret only in its original thought, and turn 2 only in its rewrite. */
async function runWithSecretWords(): Promise<void> {
  const id = await importRun(
    textRun([{ thought: `Use A_TOKEN=${PLAIN} here.`, command: "ls" }, ...steps(2)]),
  );
  await giveRewrite(id, 1);
  await giveRewrite(id, 2, undefined, { act: `Go on with ${PLAIN}.` });
  await giveRewrite(id, 3);
}

test("a dataset and its control both lose a turn whose rewrite or original words hold a secret", async () => {
  await runWithSecretWords();
  const { dataset, rows } = await exportRows({ include: "all" });
  const control = parseLines(await exported(await controlOf(dataset.id)));
  expect([weightsIn(rows), weightsIn(control)]).toEqual([[[0, 0, 1]], [[0, 0, 1]]]);
  expectClean([rows, control]);
});

describe("in a trajectory whose scan found nothing", () => {
  test("a value that only a rewrite shows to be a secret is masked wherever it stands", async () => {
    const id = await importRun(textRun([{ command: "cat notes", output: PLAIN }, ...steps(2)]));
    await giveRewrite(id, 2, undefined, { obs: `It shows A_TOKEN=${PLAIN} in the notes.` });
    expect(await trajectories()).toMatchObject([{ secrets: 0 }]);
    expectClean((await exportRows({ target: "original" })).rows);
  });

  test("reasoning that was kept from an earlier record is still scanned", async () => {
    await importRun(textRun(steps(3)));
    await db().turn.updateMany({ where: { index: 1 }, data: { reasoning: `Use A_TOKEN=${PLAIN} here.` } });
    const { rows } = await exportRows({ target: "original" });
    expectClean(rows);
    expect(weightsIn(rows)).toEqual([[0, 1, 1]]);
  });
});

test.each([false, true])(
  "a draft that copied the mask carries no loss (secrets kept: %s)",
  async (keepSecrets) => {
    const id = await importRun(textRun([{ command: "env", output: `A_TOKEN=${PLAIN}` }, ...steps(2)]));
    await rewrite();
    for (const turn of [1, 2, 3]) await judge(id, turn, "approve");
    const { rows } = await exportRows({ keepSecrets, keepUnshown: true });
    expect(weightsIn(rows)).toEqual([[1, 0, 1]]);
  },
);

describe("what older rules scanned", () => {
  /** Turns every dataset that kept its secrets into one that missed them. */
  const ageDatasets = () =>
    db().$executeRaw`UPDATE "Dataset" SET "scannedWith" = 0, settings = settings || '{"keepSecrets": false}'`;

  test("a trajectory is masked as it leaves, and its count is brought up to date", async () => {
    await importRun(textRun([{ command: "env", output: `A_TOKEN=${PLAIN}` }, { command: `login ${PLAIN}` }]));
    await db().trajectory.updateMany({ data: { secretCount: 0, scannedWith: 0 } });
    await db().trajectoryText.updateMany({ data: { secrets: [] } });
    expectClean((await exportRows({ target: "original" })).rows);
    await rescanTrajectories();
    expect(await trajectories({ risk: "secret" })).toMatchObject([{ secrets: 1 }]);
  });

  test("a dataset keeps its files and its clean rows, and leaks through no export or bundle", async () => {
    await importRun(textRun(steps(2)));
    await importRun(textRun([{ command: `export A_TOKEN=${PLAIN}` }, ...steps(2)]));
    const { dataset, rows } = await exportRows({ target: "original", keepSecrets: true, validation: 0 });
    const bundle = await bundleOf(dataset.id);
    const frozen = () => readFileSync(path.join(samplesFolder(dataset.id), "train.jsonl"), "utf8");
    const before = frozen();
    await ageDatasets();

    await expect(openDownload(dataset.id, exportOptionsSchema.parse({}))).rejects.toThrow(
      "Export the dataset again",
    );
    await expect(openRunDownload(bundle.id, "bundle")).rejects.toThrow("Make a new bundle");
    const { content } = await openRunDownload((await bundleOf(dataset.id)).id, "bundle");
    expect((await buffer(content)).includes("filmroom_trainer/train.py")).toBe(true);
    const after = parseLines(await exported(dataset.id));
    expectClean(after);
    expect(after).toContainEqual(rows.find((row) => !JSON.stringify(row).includes(PLAIN)));
    expect(weightsIn(after)).toContainEqual([0, 1, 1]);
    expect(JSON.parse(await exported(dataset.id, "manifest.json"))).toMatchObject({
      counts: { train: 2, trainedTurns: 4, unreviewed: 4, maskedSecrets: 1, maskedCommands: 1 },
      exclusions: [{ reason: "secret", turns: 1 }],
    });
    expect(frozen()).toBe(before);
  });

  test("a row's meta and a replaced system prompt are masked, when frozen and when scanned again", async () => {
    await importRun(textRun(steps(2)));
    await db().trajectory.updateMany({ data: { model: `proxy/${TOKEN}` } });
    for (const keepSecrets of [false, true]) {
      const { dataset } = await exportRows({ target: "original", systemPrompt: `Use ${TOKEN}`, keepSecrets });
      await ageDatasets();
      const [row] = parseLines(await exported(dataset.id));
      expect([row.meta.teacher, row.messages[0].content]).toEqual([`proxy/${MASK}`, `Use ${MASK}`]);
      for (const file of ["manifest.json", "README.md"])
        expect(await exported(dataset.id, file)).not.toContain(TOKEN);
    }
  });

  test("a dataset is masked even after its trajectories are deleted", async () => {
    await importRun(textRun([{ command: "env", output: `A_TOKEN=${PLAIN}` }, { command: `login ${PLAIN}` }]));
    const { dataset } = await exportRows({ target: "original", keepSecrets: true });
    await ageDatasets();
    await db().trajectory.deleteMany();
    const rows = parseLines(await exported(dataset.id));
    expectClean(rows);
    expect(weightsIn(rows)).toEqual([[1, 0]]);
  });

  test.each(["before", "after"])(
    "a control made %s the new scan loses the same turns as its dataset",
    async (when) => {
      await runWithSecretWords();
      const { dataset } = await exportRows({ include: "all", keepSecrets: true });
      const earlier = when === "before" ? await controlOf(dataset.id) : undefined;
      await ageDatasets();
      for (const id of [earlier ?? (await controlOf(dataset.id)), dataset.id]) {
        expect(weightsIn(parseLines(await exported(id)))).toEqual([[0, 0, 1]]);
        expect((await getDataset({ id })).manifest.exclusions).toMatchObject([
          { reason: "secret", turns: 2 },
        ]);
      }
    },
  );
});
