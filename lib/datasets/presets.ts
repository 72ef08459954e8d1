import type { DatasetSettings } from "./settings";

type Preset = Pick<DatasetSettings, "target" | "include" | "weights" | "window" | "stride" | "maxTokens">;

const VANILLA: Preset = {
  target: "original",
  include: "all",
  weights: "uniform",
  window: 6,
  stride: 3,
  maxTokens: 12_000,
};
const REACT: Preset = { ...VANILLA, target: "react", include: "approved", maxTokens: 32_000 };

/** The paper's three recipes, and ReAct with TQ's weights. */
export const PRESETS = {
  react: { label: "ReAct", settings: REACT },
  "react-weighted": { label: "ReAct with quality weights", settings: { ...REACT, weights: "quality" } },
  vanilla: { label: "Vanilla", settings: VANILLA },
  tq: { label: "TQ", settings: { ...VANILLA, weights: "quality", stride: 6 } },
} satisfies Record<string, { label: string; settings: Preset }>;

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
