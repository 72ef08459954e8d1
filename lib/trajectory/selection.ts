import { z } from "zod";
import { trajectoryIdSchema } from "./inputs";

export const REVIEW_FILTERS = [
  "unwritten",
  "rewritten",
  "pending",
  "flagged",
  "approved",
  "rejected",
  "disputed",
] as const;
export const OUTCOMES = ["won", "lost", "tied", "resolved", "unresolved"] as const;

const label = z.string().min(1).max(500);

/** Which trajectories are meant. The table, rewriting, review and datasets all take this one shape. */
export const selectionSchema = z.object({
  collection: label.optional(),
  teacher: label.optional(),
  search: z.string().min(1).max(200, "is longer than 200 characters").optional(),
  outcome: z.enum(OUTCOMES).optional(),
  /** Trajectories with at least one turn in this state. */
  review: z.enum(REVIEW_FILTERS).optional(),
  ids: z.array(trajectoryIdSchema).max(1000).optional(),
});
export type Selection = z.infer<typeof selectionSchema>;

export function describeSelection({ collection, teacher, ids, ...filters }: Selection): string {
  const filtered = Object.values<unknown>(filters).some((value) => value !== undefined);
  const chosen = ids && (ids.length === 1 ? "one trajectory" : `${ids.length} trajectories`);
  const parts = [chosen, collection, teacher, filtered && "filtered"].filter(Boolean);
  return parts.length > 0 ? parts.join(", ") : "all trajectories";
}
