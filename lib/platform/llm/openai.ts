import OpenAI from "openai";
import { z } from "zod";
import { modelError, TRANSPORT_RETRIES, type Model } from "./model";

const replySchema = z.object({
  // OpenRouter reports a failed generation inside a 200.
  error: z.object({ code: z.unknown().optional(), message: z.string().optional() }).nullish(),
  choices: z
    .array(
      z.object({
        message: z.object({ content: z.string().nullish() }).nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
  usage: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
});

export function openAiModel(model: string, baseURL: string, key: string | undefined): Model {
  const client = new OpenAI({
    baseURL,
    apiKey: key ?? "none",
    defaultHeaders: key ? undefined : { Authorization: null },
    maxRetries: TRANSPORT_RETRIES,
  });
  // OpenAI's reasoning models refuse the old name, and Ollama knows no other.
  const capName = new URL(baseURL).hostname === "api.openai.com" ? "max_completion_tokens" : "max_tokens";

  return async ({ system, prompt, maxTokens, signal }) => {
    const messages = [
      { role: "system" as const, content: system },
      { role: "user" as const, content: prompt },
    ];
    const body: unknown = await client.chat.completions
      .create({ model, messages, [capName]: maxTokens }, { signal })
      .catch((error: unknown) => {
        if (signal.aborted || !(error instanceof OpenAI.APIError)) throw error;
        throw modelError(z.number().safeParse(error.status).data, `${baseURL}: ${error.message}`, key);
      });
    const { error, choices, usage } = replySchema.safeParse(body).data ?? {};
    const used = { inputTokens: usage?.prompt_tokens ?? 0, outputTokens: usage?.completion_tokens ?? 0 };
    if (error) {
      const failure = modelError(
        Number(error.code),
        `${baseURL}: ${error.message ?? "an unnamed error"}`,
        key,
      );
      if (failure.kind === "setup") throw failure;
      return { ...used, problem: failure.message };
    }
    const { message, finish_reason } = choices?.[0] ?? {};
    if (finish_reason === "length" || finish_reason === "content_filter") {
      return { ...used, problem: `The model did not finish its reply (${finish_reason}).` };
    }
    return message?.content
      ? { ...used, text: message.content }
      : { ...used, problem: "The server's answer holds no reply." };
  };
}
