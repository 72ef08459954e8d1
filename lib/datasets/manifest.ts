import { z } from "zod";
import { turnRefSchema } from "../trajectory/model/inputs";
import { EXCLUSIONS } from "./exclusions";

const count = z.number();
const tallied = z.array(z.object({ name: z.string(), count }));
const histogramSchema = z.array(z.object({ from: z.number(), to: z.number(), count }));
export type Histogram = z.infer<typeof histogramSchema>;

const excludedSchema = z.object({
  reason: z.enum(EXCLUSIONS),
  turns: count,
  examples: z.array(turnRefSchema),
});
export type ExcludedTurns = z.infer<typeof excludedSchema>;

/** Statistics of the samples, which a preview has too. */
const sampleStatsSchema = z.object({
  counts: z.object({
    trajectories: count,
    samples: count,
    train: count,
    validation: count,
    /** Tournaments, and tasks where there is none. */
    groups: count,
    trainedTurns: count,
    tokens: count,
    trainedTokens: count,
    longestSample: count,
    /** Samples that hold both rewrites and original words. */
    mixedSamples: count,
    /** How many of `samples` come from dividing one, where the student's template changes earlier turns. */
    addedRows: count.optional(),
    shortenedSamples: count,
    /** Windows that were narrowed, or parts of a trajectory that was divided. */
    narrowedSamples: count,
    /** How often a turn was masked in a sample that did not show what it relies on. */
    unshownMasks: count,
    /** Distinct secrets of each trajectory that were masked in its samples. */
    maskedSecrets: count,
    /** Turns whose command held a secret. These are the only commands that differ from their source. */
    maskedCommands: count,
  }),
  lengths: histogramSchema,
  weights: histogramSchema,
  exclusions: z.array(excludedSchema),
});
export type SampleStats = z.infer<typeof sampleStatsSchema>;

const approvalsSchema = z.object({
  approvedOneByOne: count,
  approvedWithTrajectory: count,
  approvedWithFilter: count,
  audited: count,
  unreviewed: count,
  ruleBasedDrafts: count,
  /** Of the trained rewrites that nobody approved one by one. Missing if the dataset did not record what the judge said. */
  unreadJudgePassed: count.optional(),
  unreadJudgeFaulted: count.optional(),
  unreadRulesOnly: count.optional(),
  /** Those of them with a finding that someone dismissed. Missing in older datasets. */
  unreadDismissed: count.optional(),
});
export type Approvals = z.infer<typeof approvalsSchema>;

/** What a dataset holds, counted when its samples were written. */
export const manifestSchema = z.object({
  /** Of the frozen samples. */
  contentHash: z.string(),
  ...sampleStatsSchema.shape,
  counts: sampleStatsSchema.shape.counts.extend(approvalsSchema.shape),
  teachers: z.array(z.string()),
  /** Trajectories by collection and format, and trained turns by whoever wrote their words. */
  sources: tallied,
  recipes: tallied,
  /** `bound` is for the `turns` that this dataset took of the batch. */
  spotChecks: z.array(
    z.object({
      id: z.int(),
      result: z.string(),
      caveats: z.array(z.string()).optional(),
      attempt: z.int(),
      alpha: z.number(),
      turns: count,
      bound: z.number(),
    }),
  ),
});
export type Manifest = z.infer<typeof manifestSchema>;
