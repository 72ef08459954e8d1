import { z } from "zod";
import type { JobType } from "../platform/jobs/job-type";
import { modelChoiceSchema } from "../platform/llm/model";
import { priceSchema } from "../platform/llm/prices";
import { ordinalSchema } from "../trajectory/inputs";
import { selectionSchema } from "../trajectory/selection";

export const rewriteRequestSchema = z.object({
  selection: selectionSchema,
  /** Null for rule-based drafts. */
  model: modelChoiceSchema.nullable(),
  price: priceSchema.optional(),
  concurrency: z.int().min(1).max(256).default(8),
  limit: z.union([z.literal(0), ordinalSchema]).optional(),
  maxCost: z.number().min(0).optional(),
  /** Send likely keys and tokens to the model as they are. */
  keepSecrets: z.boolean().default(false),
});
export type RewriteRequest = z.infer<typeof rewriteRequestSchema>;

const rewriteResultSchema = z.object({ budgetReached: z.boolean() });

export const rewriteJob: JobType<RewriteRequest, z.infer<typeof rewriteResultSchema>> = {
  kind: "rewrite",
  unit: "turns",
  input: rewriteRequestSchema,
  result: rewriteResultSchema,
};
