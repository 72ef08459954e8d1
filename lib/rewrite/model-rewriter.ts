import { z } from "zod";
import type { JobContext } from "../platform/jobs/job-type";
import { askModel } from "../platform/llm/ask-model";
import type { Budget } from "../platform/llm/budget";
import { rewriteTextSchema } from "../trajectory/inputs";
import { buildPrompt } from "./prompt";
import { readReply } from "./read-reply";
import type { Recipe } from "./recipes";
import type { TurnContext } from "./turn-context";

export const modelRewriteSchema = z.object({
  text: rewriteTextSchema,
  origin: z.literal("model"),
  author: z.string(),
  call: z.object({
    recipeId: z.int(),
    prompt: z.string(),
    clipped: z.array(z.string()),
    inputTokens: z.int(),
    outputTokens: z.int(),
    cost: z.number(),
    seconds: z.number(),
  }),
});
export type ModelRewrite = z.infer<typeof modelRewriteSchema>;

export type Rewriter = (context: TurnContext, feedback?: string) => Promise<ModelRewrite>;

export async function modelRewriter(recipe: Recipe, budget: Budget, job: JobContext): Promise<Rewriter> {
  const ask = await askModel(recipe, budget, job);
  return async (context, feedback) => {
    const { prompt, clipped } = buildPrompt(context, feedback);
    const { value: text, used } = await ask({ system: recipe.instructions, prompt }, readReply);
    return {
      text,
      origin: "model",
      author: recipe.model,
      call: { recipeId: recipe.id, prompt, clipped, ...used },
    };
  };
}
