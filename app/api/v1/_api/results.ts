import { changedCollectionSchema } from "@/lib/curation/collections/funnel";
import { compareOnTasks } from "@/lib/results/tasks/compare-on-tasks";
import {
  comparisonRequestSchema,
  comparisonSchema,
  nextRoundRequestSchema,
} from "@/lib/results/tasks/comparison";
import { makeNextRound } from "@/lib/results/tasks/next-round";
import { endpoint } from "./endpoint";

export const RESULTS = [
  endpoint(
    {
      id: "compareOnTasks",
      method: "GET",
      path: "/results/tasks",
      role: "viewer",
      summary: "Pair two models on the tasks that both tried, from the first one's side",
      parameters: comparisonRequestSchema,
      answer: comparisonSchema,
    },
    ({ parameters }) => compareOnTasks(parameters),
  ),
  endpoint(
    {
      id: "makeNextRound",
      method: "POST",
      path: "/results/tasks/next-collection",
      role: "reviewer",
      summary: "Collect a teacher's runs on the training tasks that a student failed",
      body: nextRoundRequestSchema,
      answer: changedCollectionSchema,
      status: 201,
    },
    ({ body }) => makeNextRound(body),
  ),
];
