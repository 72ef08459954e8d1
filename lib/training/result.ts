import { z } from "zod";
import { runSettingsSchema, type RunSettings } from "./settings";

export const stepSchema = z.object({
  step: z.int32().min(1),
  loss: z.number(),
  learningRate: z.number(),
  tokensPerSecond: z.number(),
});
export type TrainingStep = z.infer<typeof stepSchema>;

/** The counts are of the generated replies. */
const scoresSchema = z.object({
  loss: z.number(),
  commandLoss: z.number().nullable(),
  oneCommand: z.int(),
  reactShape: z.int(),
  unfinished: z.int(),
});

const evaluationSchema = z.object({
  samples: z.int(),
  commandTokens: z.int(),
  base: scoresSchema,
  adapter: scoresSchema,
  replies: z.array(
    z.object({
      trajectory: z.string(),
      turn: z.int(),
      target: z.string(),
      base: z.string(),
      adapter: z.string(),
    }),
  ),
});
export type Evaluation = z.infer<typeof evaluationSchema>;

/** How a reply gives its command: as a call of a `bash` tool, in a fence of that language, or in some other way. */
const protocolSchema = z.enum(["tool-calls", "bash", "mswea_bash_command", "other"]);
export type Protocol = z.infer<typeof protocolSchema>;

export const resultSchema = z.object({
  /** The command format of most of its training samples. */
  protocol: protocolSchema,
  device: z.string(),
  versions: z.record(z.string(), z.string()),
  /** The command that serves the adapter with vLLM. */
  serve: z.string(),
  /** The most tokens that a prompt and its reply can have together, as that command serves it. */
  servedTokens: z.int().min(1),
  samples: z.int(),
  evaluation: evaluationSchema.nullable(),
});
export type RunResult = z.infer<typeof resultSchema>;

/** The trainer of 0.1.0 set no served length, and its bundles can still be imported. */
export const storedResultSchema = resultSchema.partial({ servedTokens: true });

const REQUIRE_KEY = 'VLLM_API_KEY="${VLLM_API_KEY:?set it to a secret of your choice}"';
const HERMES = " --enable-auto-tool-choice --tool-call-parser hermes";

/** A result of 0.1.0 gets a command like today's: its own listened on every interface, with no key. */
export function withSafeServing(
  { servedTokens, ...result }: z.infer<typeof storedResultSchema>,
  { model, maxTokens }: RunSettings,
): RunResult {
  if (servedTokens !== undefined) return { ...result, servedTokens };
  const isQwen3 = model.startsWith("Qwen/Qwen3");
  const tokens = isQwen3 ? Math.max(maxTokens, 32_768) : maxTokens;
  const tools = isQwen3 && !result.serve.includes("--tool-call-parser") ? HERMES : "";
  const serve = `${REQUIRE_KEY} ${result.serve} --host 127.0.0.1 --max-model-len ${tokens}${tools}`;
  return { ...result, serve, servedTokens: tokens };
}

/** The trainer's `result.json`. Its settings are those that really ran, since a bundle's can be edited. */
export const resultFileSchema = storedResultSchema.extend({
  config: z.object({
    run: z.string(),
    dataset: z.object({ contentHash: z.string() }),
    settings: runSettingsSchema,
  }),
  notices: z.array(z.string()),
  steps: z.array(stepSchema),
});
