// What a comparison on tasks takes and gives, for the page, the command and the API alike.
import { z } from "zod";
import { datasetNameSchema } from "../../datasets/settings";
import { VERDICTS } from "../../stats/paired";
import { collectionNameSchema } from "../../trajectory/model/inputs";
import { MAX_QUERY_LENGTH } from "../../trajectory/selection/query";
import { selectionSchema } from "../../trajectory/selection/selection";

export const sideSchema = z.string().trim().min(1, "Name a model.").max(MAX_QUERY_LENGTH);

export const comparisonRequestSchema = z.object({
  first: sideSchema.describe("The student: a model's name, or a query such as collection:after"),
  second: sideSchema.describe("What it is compared with, such as its base"),
  where: selectionSchema.shape.where,
  dataset: datasetNameSchema
    .optional()
    .describe("The name or id of the dataset that the student was trained on, if that was done elsewhere"),
  datasetVersion: z.coerce.number().pipe(z.int32().min(1)).optional().describe("By default, the latest"),
});
export type ComparisonRequest = z.output<typeof comparisonRequestSchema>;

export const nextRoundRequestSchema = comparisonRequestSchema.omit({ second: true }).extend({
  name: collectionNameSchema,
  teacher: sideSchema
    .optional()
    .describe("By default, the teachers of its dataset, or else the model that resolved most of those tasks"),
});
export type NextRoundRequest = z.output<typeof nextRoundRequestSchema>;

/** In the order that they are listed. */
export const CELLS = ["regressed", "gained", "neither", "both"] as const;
export type Cell = (typeof CELLS)[number];
export const CELL_NAMES: Record<Cell, string> = {
  regressed: "Regressed",
  gained: "Gained",
  neither: "Neither",
  both: "Both",
};

/** Why a run is in no pair. It is counted under the first that applies. */
export const REASON_NAMES = {
  "no-task": "No task, or a game’s round",
  duplicate: "A duplicate of another run",
  "both-sides": "Selected by both sides",
  "harness-error": "Stopped by the harness or the model’s server",
  "no-outcome": "No outcome",
  "other-unscored": "The other’s runs of the task were left out",
  "not-tried": "The other did not try the task",
};
export type Reason = keyof typeof REASON_NAMES;
export const REASONS = Object.keys(REASON_NAMES) as Reason[];

const resultSchema = z.object({
  tasks: z.int().describe("Those that both tried, and that have an outcome for each"),
  both: z.int(),
  gained: z.int().describe("The first resolved it and the second did not, or did so less often"),
  regressed: z.int(),
  neither: z.int(),
  p: z.number().describe("Two-sided"),
  test: z.enum(["mcnemar", "sign-flip"]).describe("The exact McNemar test, unless repeats differ by degrees"),
  rates: z.object({ first: z.number(), second: z.number() }).nullable().describe("Shares resolved"),
  difference: z.number().nullable().describe("The first's share less the second's"),
  interval: z.object({ low: z.number(), high: z.number() }).nullable().describe("95%, of the difference"),
  verdict: z.enum(VERDICTS),
});
export type Result = z.infer<typeof resultSchema>;

/** Other ways to count, each of which is given only where it differs. */
export const VARIANT_NAMES = {
  withoutSeenTasks: "Without tasks in the dataset",
  withoutSeenRepositories: "Without repositories in the dataset",
  withUnscoredAsFailed: "With errors and missing outcomes as failures",
};
export const VARIANTS = Object.keys(VARIANT_NAMES) as (keyof typeof VARIANT_NAMES)[];

const measuresSchema = z.object({
  name: z.string(),
  models: z.array(z.string()).describe("The names that its runs record"),
  runs: z.int().describe("Its paired runs, which the other figures are of"),
  resolved: z.int(),
  costPerResolved: z.number().nullable().describe("Of all its runs. Null if any records no cost"),
  turnsPerResolved: z.number().nullable(),
  turns: z.int(),
  replies: z.int().describe("Its turns, and the replies that the scaffold dropped"),
  refusedReplies: z.int(),
  loops: z.int().describe("Runs with one"),
  uncheckedSubmits: z.int(),
  suspect: z.int().describe("Resolved runs that edited tests or looked up the fix"),
});
export type Measures = z.infer<typeof measuresSchema>;

const attemptsSchema = z.object({
  runs: z.int(),
  resolved: z.int(),
  id: z.string().describe("A run that shows the difference, with its turns, cost and risks"),
  turns: z.int(),
  cost: z.number().nullable(),
  risks: z.array(z.string()),
});
export type Attempts = z.infer<typeof attemptsSchema>;

const pairSchema = z.object({
  task: z.string(),
  title: z.string(),
  cell: z.enum(CELLS),
  heldOut: z.boolean(),
  inDataset: z.enum(["task", "repository"]).nullable(),
  first: attemptsSchema,
  second: attemptsSchema,
});
export type Pair = z.infer<typeof pairSchema>;

const unpairedSchema = z.object({
  side: z.enum(["first", "second"]),
  reason: z.enum(REASONS),
  runs: z.int(),
  ids: z.array(z.string()),
});
export type Unpaired = z.infer<typeof unpairedSchema>;

export const comparisonSchema = resultSchema.extend({
  reading: z.string(),
  warnings: z.array(z.string()),
  first: measuresSchema,
  second: measuresSchema,
  datasets: z
    .array(z.object({ id: z.string(), name: z.string(), version: z.int() }))
    .describe("Those that the tasks were looked for in"),
  withoutSeenTasks: resultSchema.nullable(),
  withoutSeenRepositories: resultSchema.nullable(),
  withUnscoredAsFailed: resultSchema
    .nullable()
    .describe("Without tasks in the dataset too, as the reading is"),
  unpaired: z.array(unpairedSchema),
  pairs: z.array(pairSchema).describe("Regressions first"),
});
export type Comparison = z.infer<typeof comparisonSchema>;
