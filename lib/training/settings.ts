import { z } from "zod";

export const PRECISIONS = ["auto", "bf16", "fp32"] as const;
export const DEVICES = ["auto", "cuda", "cpu"] as const;
export const SCHEDULES = ["linear", "cosine", "constant"] as const;
export const OVERLONG_RULES = ["refuse", "skip"] as const;

const HUB_ID = /^\w[\w.-]{0,95}\/\w[\w.-]{0,95}$/;

/** `trainer/filmroom_trainer/config.py` reads the same fields. */
export const runSettingsSchema = z.strictObject({
  /** A Hub id, `local/NAME` for a folder in the data folder's `models`, or a path on the machine that trains. */
  model: z
    .string()
    .trim()
    .max(500)
    .refine((name) => HUB_ID.test(name) || /^\/[^\p{Cc}]+$/u.test(name), {
      error: "must be a Hub id, such as HuggingFaceTB/SmolLM2-135M-Instruct",
    }),
  fourBit: z.boolean(),
  precision: z.enum(PRECISIONS),
  device: z.enum(DEVICES),
  processes: z.int().min(1).max(64),
  /** A machine with a smaller GPU is refused before anything is downloaded. */
  leastGpuGib: z.number().min(0).max(1024),
  rank: z.int().min(1).max(512),
  alpha: z.number().positive().max(10_000),
  dropout: z.number().min(0).lt(1),
  targetModules: z
    .array(z.string().regex(/^\w{1,60}$/, "must be a module's name"))
    .min(1)
    .max(30),
  learningRate: z.number().positive().max(1),
  schedule: z.enum(SCHEDULES),
  warmup: z.number().min(0).lt(1),
  weightDecay: z.number().min(0).max(1),
  maxGradNorm: z.number().positive(),
  /** Samples in an optimiser step, over all processes. */
  accumulation: z.int().min(1).max(4096),
  epochs: z.int().min(1).max(1000),
  maxSteps: z.int32().min(1).nullable(),
  maxTokens: z.int32().min(16),
  overlong: z.enum(OVERLONG_RULES),
  gradientCheckpointing: z.boolean(),
  checkpointEvery: z.int32().min(1),
  evaluatedSamples: z.int32().min(0),
  generatedReplies: z.int().min(0).max(500),
  maxReplyTokens: z.int().min(1).max(16_384),
  seed: z.int32().min(0),
});
export type RunSettings = z.infer<typeof runSettingsSchema>;

export const BACKEND_LABELS = { local: "This machine", ray: "Ray cluster", bundle: "A bundle to download" };
export type BackendName = keyof typeof BACKEND_LABELS;
export const BACKEND_NAMES = Object.keys(BACKEND_LABELS) as BackendName[];
