import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../testing/model-server";
import { SUBMIT, textRun, toolRun } from "../testing/runs";
import { exportRows, giveRewrite, importRun, importTree, rewrite, trajectories } from "../testing/stages";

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
  await giveRewrite(await importRun(textRun([SUBMIT])), 1, `The token is ${TOKEN}.`);
  const { rows, manifest } = await exportRows({ include: "all" });
  expect([JSON.stringify(rows).includes(TOKEN), manifest.counts.maskedSecrets]).toEqual([false, 1]);
});

test("they can be kept on request", async () => {
  await importTree({ "leaky.json": textRun(STEPS) });
  const { rows, manifest } = await exportRows({ target: "original", keepSecrets: true });
  expect(JSON.stringify(rows)).toContain(TOKEN);
  expect(manifest.counts).toMatchObject({ maskedSecrets: 0, maskedCommands: 0 });
});
