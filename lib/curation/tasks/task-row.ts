import { z } from "zod";

export const CUT_NAMES = {
  mixed: "Mixed outcomes",
  "never-resolved": "Never resolved",
  "always-resolved": "Always resolved",
  "no-outcome": "No outcome",
} as const;
export type Cut = keyof typeof CUT_NAMES;
export const CUTS = Object.keys(CUT_NAMES) as Cut[];

export const TASK_SORTS = ["runs", "resolved", "turns", "task", "repository"] as const;
export type TaskSort = (typeof TASK_SORTS)[number];

/** Which tasks are listed, and in what order. */
export const taskViewSchema = z.object({
  show: z.enum(CUTS).optional().describe("Only tasks whose selected runs ended this way"),
  sort: z.enum(TASK_SORTS).default("runs"),
  order: z.enum(["asc", "desc"]).optional().describe("By default, numbers descend and names ascend"),
});
export type TaskView = z.infer<typeof taskViewSchema>;

export const isDescending = ({ sort, order }: Omit<TaskView, "show">): boolean =>
  order ? order === "desc" : sort !== "task" && sort !== "repository";

/** A run with no outcome is neither resolved nor unresolved. */
const outcomesSchema = z.object({ runs: z.int(), resolved: z.int(), unresolved: z.int() });
export type OutcomeCounts = z.infer<typeof outcomesSchema>;

/** Scripts rely on these fields, so they only ever grow. */
export const taskRowSchema = z.object({
  task: z.string(),
  title: z.string(),
  headline: z.string().nullable().describe("The first line of its statement"),
  repository: z.string().nullable(),
  ...outcomesSchema.shape,
  meanTurns: z.number(),
  heldOut: z.boolean().describe("Every selected run is held out"),
  models: z.array(outcomesSchema.extend({ model: z.string().nullable() })),
});
export type TaskRow = z.infer<typeof taskRowSchema>;
