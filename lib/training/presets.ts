import type { DatasetSettings } from "../datasets/settings";
import type { RunSettings } from "./settings";

const PAPER: RunSettings = {
  model: "Qwen/Qwen3-Coder-30B-A3B-Instruct",
  fourBit: true,
  precision: "bf16",
  device: "cuda",
  processes: 1,
  // Its weights alone take 16 GiB at four bits, and a 24 GB card reports a little over 22.
  leastGpuGib: 22,
  rank: 16,
  alpha: 32,
  dropout: 0.05,
  targetModules: ["q_proj", "k_proj", "v_proj", "o_proj"],
  learningRate: 1e-5,
  schedule: "linear",
  warmup: 0.03,
  weightDecay: 0,
  maxGradNorm: 1,
  accumulation: 8,
  epochs: 2,
  maxSteps: null,
  maxTokens: 32_000,
  overlong: "refuse",
  gradientCheckpointing: true,
  checkpointEvery: 20,
  evaluatedSamples: 200,
  generatedReplies: 20,
  maxReplyTokens: 1024,
  seed: 0,
};

const ATTENTION_AND_MLP = [...PAPER.targetModules, "gate_proj", "up_proj", "down_proj"];

const SMALL: RunSettings = {
  ...PAPER,
  model: "Qwen/Qwen3.5-4B",
  // Only one layer in four has the usual attention.
  targetModules: ATTENTION_AND_MLP,
  precision: "auto",
  leastGpuGib: 7,
  learningRate: 1e-4,
  maxTokens: 12_000,
};

const CPU_DEMO: RunSettings = {
  ...PAPER,
  model: "HuggingFaceTB/SmolLM2-135M-Instruct",
  fourBit: false,
  precision: "auto",
  device: "cpu",
  leastGpuGib: 0,
  // Generating dropout masks would take a tenth of the time on a CPU.
  dropout: 0,
  targetModules: ATTENTION_AND_MLP,
  learningRate: 1e-3,
  warmup: 0.1,
  accumulation: 1,
  epochs: 4,
  maxSteps: 20,
  maxTokens: 8192,
  overlong: "skip",
  checkpointEvery: 5,
  evaluatedSamples: 8,
  generatedReplies: 4,
  maxReplyTokens: 200,
};

export const RUN_PRESETS = {
  "cpu-demo": {
    label: "CPU demo",
    about: "A 135M model, in minutes. Too small to be a useful agent.",
    settings: CPU_DEMO,
  },
  small: { label: "Small GPU", about: "Qwen 3.5 4B in 4 bits, for one consumer GPU.", settings: SMALL },
  paper: { label: "Paper", about: "Qwen3-Coder-30B in 4 bits, with the paper's settings.", settings: PAPER },
};
export type RunPreset = keyof typeof RUN_PRESETS;
export const RUN_PRESET_NAMES = Object.keys(RUN_PRESETS) as RunPreset[];

/** The paper trains rewrites for two epochs and original words for one. A control must match its rewrites. */
export function presetSettings(
  preset: RunPreset,
  dataset: { settings: Pick<DatasetSettings, "target">; controlOf: string | null },
): RunSettings {
  const { settings } = RUN_PRESETS[preset];
  const isVanilla = dataset.settings.target === "original" && !dataset.controlOf;
  return preset !== "cpu-demo" && isVanilla ? { ...settings, epochs: 1 } : settings;
}

export function changesIn(settings: RunSettings, from: RunSettings): Partial<RunSettings> {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(from[name as keyof RunSettings]);
  return Object.fromEntries(Object.entries(settings).filter(isChanged));
}

/**
 * A preset's minimum GPU memory is for its own model, so it is dropped for another model or a CPU, unless it is set
 * explicitly.
 */
export function withChanges(settings: RunSettings, changes: Partial<RunSettings>): RunSettings {
  const isOtherNeed = (changes.model ?? settings.model) !== settings.model || changes.device === "cpu";
  return { ...settings, ...(isOtherNeed && { leastGpuGib: 0 }), ...changes };
}
