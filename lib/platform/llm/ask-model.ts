import { z } from "zod";
import type { JobContext } from "../jobs/job-type";
import type { Budget } from "./budget";
import { connectModel } from "./connect-model";
import { modelChoiceSchema, type ModelReply, type Usage } from "./model";
import { ModelError } from "./model-error";
import { costOf, priceSchema } from "./prices";
import { withRetries } from "./with-retries";

export const modelSettingsSchema = modelChoiceSchema.extend({
  // An answer needs a few hundred. The rest is for models that think first and cannot be told not to.
  maxTokens: z.int().min(16).max(20_000).default(4096),
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  price: priceSchema.optional(),
});
export type ModelSettings = z.output<typeof modelSettingsSchema>;

export interface Used extends Usage {
  cost: number;
  seconds: number;
}

export type Reading<Value> = { value: Value } | { problem: string };

export type Ask = <Value>(
  question: { system: string; prompt: string },
  read: (answer: string) => Reading<Value>,
) => Promise<{ value: Value; used: Used }>;

const ATTEMPTS = 3;

/** Some servers report no usage, and a cap must hold for them too. */
function guessUsage(sent: string, reply: ModelReply): Usage {
  const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);
  return { inputTokens: tokensIn(sent), outputTokens: "text" in reply ? tokensIn(reply.text) : 0 };
}

/** Some servers leave thinking in the reply, with or without its opening tag. */
export const withoutThinking = (reply: string): string => reply.split(/<\/think(?:ing)?>/).at(-1) ?? "";

/** Asks within a budget, again after an unusable reply, and throws rather than give one. A pause lets calls in flight finish. */
export async function askModel(settings: ModelSettings, budget: Budget, job: JobContext): Promise<Ask> {
  const { maxTokens, temperature, topP, price } = settings;
  const model = withRetries(await connectModel(settings, { ownShell: job.runner === "command" }), job.signal);

  return async ({ system, prompt }, read) => {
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
      const reading = "text" in reply ? read(reply.text) : reply;
      if ("value" in reading) return { value: reading.value, used };
      if (attempt === ATTEMPTS) throw new ModelError(reading.problem, "request");
    }
  };
}
