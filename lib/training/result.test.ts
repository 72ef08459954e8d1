import { expect, test } from "vitest";
import { RUN_PRESETS } from "./presets";
import { withSafeServing } from "./result";

const result = { protocol: "bash", device: "CPU", versions: {}, samples: 1, evaluation: null };
const settings = { ...RUN_PRESETS.small.settings, model: "Qwen/Qwen3-4B-Instruct-2507" };

test("a result of 0.1.0 is served on loopback, with a key, a length and its tool parser", () => {
  expect(withSafeServing({ ...result, serve: "vllm serve m" }, settings)).toMatchObject({
    serve:
      'VLLM_API_KEY="${VLLM_API_KEY:?set it to a secret of your choice}" vllm serve m --host 127.0.0.1 ' +
      "--max-model-len 32768 --enable-auto-tool-choice --tool-call-parser hermes",
    servedTokens: 32_768,
  });
});

test("it is served no longer than another model was trained, and keeps a parser that it has", () => {
  const demo = withSafeServing({ ...result, serve: "vllm serve m" }, RUN_PRESETS["cpu-demo"].settings);
  expect(demo.serve).toMatch(/--max-model-len 8192$/);
  const serve = "vllm serve m --tool-call-parser qwen3_coder";
  expect(withSafeServing({ ...result, serve }, RUN_PRESETS.paper.settings).serve).not.toContain("hermes");
});

test("today's command is left as the trainer wrote it", () => {
  const current = { ...result, serve: "vllm serve m", servedTokens: 4096 };
  expect(withSafeServing(current, settings)).toEqual(current);
});
