import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { NO_REDIRECTS, type Model } from "./model";
import { modelErrorFrom } from "./model-error";
import type { Endpoint } from "./providers";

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

export function anthropicModel(model: string, endpoint: Endpoint): Model {
  // The SDK adds /v1 itself.
  const baseURL = endpoint.baseUrl.replace(/\/v1$/, "");
  const client = new Anthropic({
    baseURL,
    apiKey: endpoint.key ?? "none",
    authToken: null,
    maxRetries: 0,
    fetchOptions: NO_REDIRECTS,
  });

  return async ({ system, prompt, maxTokens, temperature, topP, signal }) => {
    const request = { model, system, max_tokens: maxTokens, temperature, top_p: topP };
    const body: unknown = await client.messages
      .create({ ...request, messages: [{ role: "user", content: prompt }] }, { signal })
      .catch((error: unknown) => {
        throw signal.aborted ? error : modelErrorFrom(error, endpoint);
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
