// A dataset of more than a megabyte is cut and exported on threads, which run the built code.
import { expect, test } from "vitest";
import { steps, textRun, toolRun } from "../../tests/support/runs";
import { exportRows, importRun } from "../../tests/support/stages";
import { FilmroomError } from "../platform/errors";
import { MASK } from "../platform/secrets/secret";
import { datasetThreads } from "./threads";

const TOKEN = `ghp_${"aB3x".repeat(9)}`;
const SETTINGS = { target: "original", maxTokens: null, validation: 0 } as const;

test("threads give the rows and counts that one thread does, in the same order", async () => {
  const output = `nul \0, marker \uFDD00000, \u2028 and ${TOKEN}\n${"a line\n".repeat(60_000)}`;
  const ids = [];
  for (let at = 0; at < 10; at++) {
    const run = at % 2 ? textRun : toolRun;
    ids.push(
      await importRun(run([{ command: "cat big.log", output }, ...steps(2)], { task: `Task ${at}.` })),
    );
  }
  const alone = [];
  for (const id of ids.sort()) alone.push(await exportRows({ ...SETTINGS, selection: { ids: [id] } }));

  const { rows, manifest } = await exportRows(SETTINGS);
  expect(rows).toEqual(alone.flatMap((one) => one.rows));
  expect(manifest.counts).toMatchObject({
    trainedTurns: 30,
    maskedSecrets: 10,
    tokens: alone.reduce((sum, one) => sum + one.manifest.counts.tokens, 0),
  });
  for (const { messages } of rows)
    expect(messages.some(({ content }) => content.includes(output.replace(TOKEN, MASK).trim()))).toBe(true);
});

test("a failure on a thread keeps its message and its code", async () => {
  const threads = datasetThreads(false);
  const request = { json: "", settings: {}, tokenizerFolder: "/no/such/folder" };
  await expect(threads.run("sampleLines", request, 2 ** 20).finally(() => threads.close())).rejects.toThrow(
    new FilmroomError("not-found", "A tokenizer needs tokenizer.json and tokenizer_config.json."),
  );
});
