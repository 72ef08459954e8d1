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
    unreviewed: z.number(),
    ruleBasedDrafts: z.number(),
  }),
  teachers: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;
