import { EXCLUSIONS, MAX_EXAMPLES } from "../../exclusions";
import type { ExcludedTurns, Histogram, SampleStats } from "../../manifest";
import type { DatasetSettings } from "../../settings";
import type { Masking } from "../load/full-sample";
import { isMixed, trainedIn, type Sample } from "../sample";
import { validationGroups, type Split } from "../split";
import type { Cut } from "./cut-trajectory";

const BINS = 12;

type SampleSize = Pick<Sample, "group" | "tokens" | "weight">;

/** What the statistics need of one trajectory's samples, which is little enough to pass between threads. */
export function summaryOf({ samples, dropped, ...counts }: Cut & Masking) {
  const sizes = samples.map(({ group, tokens, weight }): SampleSize => ({ group, tokens, weight }));
  const parts = samples.flatMap(({ partOf }) => partOf?.join() ?? []);
  const sums = {
    ...counts,
    trajectories: Number(samples.length > 0),
    trainedTurns: new Set(samples.flatMap(trainedIn)).size,
    tokens: samples.reduce((sum, { tokens }) => sum + tokens, 0),
    trainedTokens: samples.reduce((sum, { trainedTokens }) => sum + trainedTokens, 0),
    mixedSamples: samples.filter(isMixed).length,
    addedRows: parts.length - new Set(parts).size,
  };
  return { sizes, dropped, sums };
}

export type CutSummary = ReturnType<typeof summaryOf>;

/** Collects statistics of the samples, one trajectory at a time. */
export class SampleStatsCollector {
  private readonly samples: SampleSize[] = [];
  private readonly exclusions: ExcludedTurns[];
  private readonly sums = {
    trajectories: 0,
    trainedTurns: 0,
    tokens: 0,
    trainedTokens: 0,
    mixedSamples: 0,
    addedRows: 0,
    shortenedSamples: 0,
    narrowedSamples: 0,
    unshownMasks: 0,
    maskedSecrets: 0,
    maskedCommands: 0,
  };

  constructor(
    private readonly settings: DatasetSettings,
    exclusions: ExcludedTurns[],
  ) {
    this.exclusions = structuredClone(exclusions);
  }

  add(trajectoryId: string, { sizes, dropped, sums }: CutSummary): void {
    for (const name of Object.keys(sums) as (keyof typeof sums)[]) this.sums[name] += sums[name];
    for (const size of sizes) this.samples.push(size);
    for (const [turnIndex, reason] of dropped) {
      const entry = this.exclusions.find((one) => one.reason === reason) ?? {
        reason,
        turns: 0,
        examples: [],
      };
      if (entry.turns++ === 0) this.exclusions.push(entry);
      if (entry.examples.length < MAX_EXAMPLES) entry.examples.push({ trajectoryId, turnIndex });
    }
  }

  /** Each sample's split, in order. Drawn from the groups that have a sample, so that neither side ends up empty. */
  splits(): Split[] {
    const groups = this.samples.map(({ group }) => group);
    const inValidation = validationGroups(groups, this.settings.validation, this.settings.seed);
    return groups.map((group) => (inValidation.has(group) ? "validation" : "train"));
  }

  stats(): SampleStats {
    const { samples } = this;
    const validation = this.splits().filter((split) => split === "validation").length;
    const lengths = samples.map(({ tokens }) => tokens);
    return {
      counts: {
        ...this.sums,
        samples: samples.length,
        train: samples.length - validation,
        validation,
        groups: new Set(samples.map(({ group }) => group)).size,
        longestSample: lengths.reduce((most, length) => Math.max(most, length), 0),
      },
      lengths: histogramOf(lengths),
      weights: histogramOf(samples.map(({ weight }) => weight)),
      exclusions: this.exclusions.toSorted(
        (one, other) => EXCLUSIONS.indexOf(one.reason) - EXCLUSIONS.indexOf(other.reason),
      ),
    };
  }
}

function histogramOf(values: number[]): Histogram {
  if (values.length === 0) return [];
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  if (least === most) return [{ from: least, to: most, count: values.length }];
  const width = (most - least) / BINS;
  const bins = Array.from({ length: BINS }, (_, at) => ({
    from: least + at * width,
    to: least + (at + 1) * width,
    count: 0,
  }));
  for (const value of values) {
    const bin = bins[Math.min(BINS - 1, Math.floor((value - least) / width))];
    if (bin) bin.count++;
  }
  return bins;
}
