import type { Budget } from "../platform/llm/budget";
import { ModelError, type Model } from "../platform/llm/model";
import { costOf, type Price } from "../platform/llm/prices";
import type { NewRewrite } from "./add-rewrite";
import { buildPrompt, SYSTEM_PROMPT } from "./prompt";
import { readReply } from "./read-reply";
import type { TurnContext } from "./turn-context";

export type Rewriter = (context: TurnContext, signal: AbortSignal) => Promise<NewRewrite>;

// A rewrite needs about 200. The rest is for models that think first and cannot be told not to.
const MAX_TOKENS = 4096;
const ATTEMPTS = 3;

interface ModelRewriterOptions {
  model: Model;
  provider: string;
  name: string;
  price: Price | undefined;
  budget: Budget;
}

/** Asks again after an unusable reply, and throws rather than let one be stored. */
export function modelRewriter({ model, provider, name, price, budget }: ModelRewriterOptions): Rewriter {
  return async (context, signal) => {
    const request = { system: SYSTEM_PROMPT, prompt: buildPrompt(context) };
    // No tokenizer makes more than one token of a byte.
    const atMost = costOf(
      { inputTokens: Buffer.byteLength(request.system + request.prompt), outputTokens: MAX_TOKENS },
      price,
    );
    for (let attempt = 1; ; attempt++) {
      const reply = await budget.spend(atMost, async () => {
        const answer = await model({ ...request, maxTokens: MAX_TOKENS, signal });
        return { ...answer, cost: costOf(answer, price) };
      });
      const reading = "text" in reply ? readReply(reply.text) : reply;
      if ("text" in reading) {
        const { inputTokens, outputTokens, cost } = reply;
        return {
          text: reading.text,
          origin: "model",
          author: name,
          call: { ...request, provider, inputTokens, outputTokens, cost },
        };
      }
      if (attempt === ATTEMPTS) throw new ModelError(reading.problem, "request");
    }
  };
}
