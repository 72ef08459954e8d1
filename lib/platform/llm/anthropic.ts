import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { modelError, TRANSPORT_RETRIES, type Model } from "./model";

const tokens = z
  .number()
  .nullish()
  .transform((count) => count ?? 0);

const replySchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
  usage: z.object({
    input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    cache_read_input_tokens: tokens,
    output_tokens: tokens,
  }),
});

export function anthropicModel(model: string, baseUrl: string, key: string | undefined): Model {
  // The SDK adds /v1 itself.
  const baseURL = baseUrl.replace(/\/v1\/?$/, "");
  const client = new Anthropic({
    baseURL,
    apiKey: key ?? "none",
    authToken: null,
    maxRetries: TRANSPORT_RETRIES,
  });

  return async ({ system, prompt, maxTokens, signal }) => {
    const body: unknown = await client.messages
      .create(
        { model, system, max_tokens: maxTokens, messages: [{ role: "user", content: prompt }] },
        { signal },
      )
      .catch((error: unknown) => {
        if (signal.aborted || !(error instanceof Anthropic.APIError)) throw error;
        throw modelError(z.number().safeParse(error.status).data, `${baseUrl}: ${error.message}`, key);
      });
    const reply = replySchema.safeParse(body).data;
    if (!reply)
      return { inputTokens: 0, outputTokens: 0, problem: "The server's answer is not an Anthropic message." };

    const { content, stop_reason, usage } = reply;
    const inputTokens =
      usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
    const used = { inputTokens, outputTokens: usage.output_tokens };
    if (stop_reason !== "end_turn")
      return { ...used, problem: `The model did not finish its reply (${stop_reason}).` };
    // By type and not by position, since thinking comes first.
    return { ...used, text: content.flatMap((block) => (block.type === "text" ? block.text : [])).join("") };
  };
}
