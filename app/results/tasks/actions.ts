"use server";

import { act } from "@/app/_server/action";
import { nextRoundRequestSchema, type NextRoundRequest } from "@/lib/results/tasks/comparison";
import { makeNextRound } from "@/lib/results/tasks/next-round";

export async function makeNextRoundAction(request: NextRoundRequest) {
  return act("reviewer", nextRoundRequestSchema, request, async (parsed) => (await makeNextRound(parsed)).id);
}
