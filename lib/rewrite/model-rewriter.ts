import type { JobContext } from "../platform/jobs/job-type";
import type { Budget } from "../platform/llm/budget";
import { connectModel } from "../platform/llm/connect-model";
import type { ModelReply, Usage } from "../platform/llm/model";
import { ModelError } from "../platform/llm/model-error";
import { costOf } from "../platform/llm/prices";
import { withRetries } from "../platform/llm/with-retries";
import type { NewRewrite } from "./add-rewrite";
import { buildPrompt } from "./prompt";
import { readReply } from "./read-reply";
import type { Recipe } from "./recipes";
import type { TurnContext } from "./turn-context";

export type Rewriter = (context: TurnContext, feedback?: string) => Promise<Required<NewRewrite>>;

const ATTEMPTS = 3;

/** Some servers report no usage, and a cap must hold for them too. */
function guessUsage(sent: string, reply: ModelReply): Usage {
  const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);
  return { inputTokens: tokensIn(sent), outputTokens: "text" in reply ? tokensIn(reply.text) : 0 };
}

/** Asks again after an unusable reply, and throws rather than let one be stored. A pause lets calls in flight finish. */
export async function modelRewriter(recipe: Recipe, budget: Budget, job: JobContext): Promise<Rewriter> {
  const { id: recipeId, instructions: system, maxTokens, temperature, topP, price } = recipe;
  const model = withRetries(await connectModel(recipe, { ownShell: job.runner === "command" }), job.signal);

  return async (context, feedback) => {
    const { prompt, clipped } = buildPrompt(context, feedback);
    // No tokenizer makes more than one token of a byte.
    const atMost = costOf(
      { inputTokens: Buffer.byteLength(system + prompt), outputTokens: maxTokens },
      price,
    );
    const used = { inputTokens: 0, outputTokens: 0, cost: 0, seconds: 0 };
    for (let attempt = 1; ; attempt++) {
      const reply = await budget.spend(atMost, async () => {
        const startedAt = Date.now();
        // A signal of its own, since the SDKs leave a listener on it.
        const answer = await model({
          system,
          prompt,
          maxTokens,
          temperature,
          topP,
          signal: AbortSignal.any([job.abandoned]),
        });
        const usage = answer.inputTokens > 0 ? answer : guessUsage(system + prompt, answer);
        return { ...answer, ...usage, cost: costOf(usage, price), seconds: (Date.now() - startedAt) / 1000 };
      });
      for (const measure of ["inputTokens", "outputTokens", "cost", "seconds"] as const)
        used[measure] += reply[measure];
      const reading = "text" in reply ? readReply(reply.text) : reply;
      if ("text" in reading)
        return {
          text: reading.text,
          origin: "model",
          author: recipe.model,
          call: { recipeId, prompt, clipped, ...used },
        };
      if (attempt === ATTEMPTS) throw new ModelError(reading.problem, "request");
    }
  };
}
