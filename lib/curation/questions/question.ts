import { z } from "zod";
import { ordinalSchema } from "../../trajectory/model/inputs";
import { selectionSchema } from "../../trajectory/selection/selection";
import { labelNameSchema } from "../labels/label";

export const ANSWER_VALUES = ["yes", "no", "unsure"] as const;
export type AnswerValue = (typeof ANSWER_VALUES)[number];

/** How many trajectories a question is tried on before the rest are paid for. */
export const TRIAL_SIZE = 20;
export const MAX_QUESTION_LENGTH = 4000;

export const askRequestSchema = z.object({
  /** The label that the answers become. */
  name: labelNameSchema,
  question: z
    .string()
    .trim()
    .min(1, "Write the question.")
    .max(MAX_QUESTION_LENGTH, `A question can have at most ${MAX_QUESTION_LENGTH} characters.`),
  /** Only its model, parameters and price are used. */
  recipeId: ordinalSchema,
  selection: selectionSchema.default({}),
  concurrency: z.int().min(1).max(256).default(8),
  /** Use the provider's batch API, at half price. Replies can take a day. */
  batch: z.boolean().default(false),
  limit: ordinalSchema.optional(),
  maxCost: z.number().min(0).optional(),
});
export type AskRequest = z.output<typeof askRequestSchema>;
export type AskRequestInput = z.input<typeof askRequestSchema>;

export const answerSchema = z.object({
  trajectoryId: z.string(),
  trajectoryName: z.string(),
  trajectoryTitle: z.string(),
  name: z.string().describe("Of the label"),
  question: z.string(),
  model: z.string(),
  answer: z.enum(ANSWER_VALUES),
  reason: z.string(),
  turn: z.int(),
  shortened: z.boolean().describe("The model saw only part of the trajectory"),
});
export type Answer = z.infer<typeof answerSchema>;

/** What a label answers today, and on how many trajectories. */
export interface AskedQuestion {
  name: string;
  question: string;
  answers: number;
}

/** Where a question stands on a selection. */
export const questionSummarySchema = z.object({
  labels: z.record(z.enum(ANSWER_VALUES), z.int()).describe("How many have each value, whoever set it"),
  labelledByOthers: z.int().describe("Set by hand or from a file, and so not asked about"),
  remaining: z.int(),
  remainingCost: z.number().nullable().describe("At the mean so far. Null without an answer or a price"),
  failures: z.array(z.object({ error: z.string(), trajectories: z.int() })),
  answers: z.array(answerSchema).describe(`Up to ${TRIAL_SIZE} to read: yes first, then unsure, then no`),
});
export type QuestionSummary = z.infer<typeof questionSummarySchema>;
