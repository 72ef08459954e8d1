import { z } from "zod";

/** What a dataset holds, counted when its samples were written. */
export const manifestSchema = z.object({
  /** Of the frozen samples. */
  contentHash: z.string(),
  counts: z.object({
    trajectories: z.number(),
    samples: z.number(),
    train: z.number(),
    validation: z.number(),
    trainedTurns: z.number(),
    approvedOneByOne: z.number(),
    approvedWithTrajectory: z.number(),
    approvedWithFilter: z.number(),
    audited: z.number(),
    unreviewed: z.number(),
    ruleBasedDrafts: z.number(),
    /** Distinct secrets of each trajectory that were masked in its samples. */
    maskedSecrets: z.number(),
    /** Turns whose command held one: the only commands that differ from their source. */
    maskedCommands: z.number(),
  }),
  teachers: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;
