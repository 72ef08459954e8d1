import { z } from "zod";

export const modelChoiceSchema = z.object({
  provider: z.enum(["anthropic", "openai"]),
  model: z.string().trim().min(1, "Name the model.").max(200),
  baseUrl: z
    .url({ protocol: /^https?$/, error: "must be an http or https address" })
    .max(500)
    .optional(),
  /** Whether the environment's key may go to `baseUrl`. */
  sendKey: z.boolean(),
});
export type ModelChoice = z.infer<typeof modelChoiceSchema>;

export interface ModelRequest {
  system: string;
  prompt: string;
  maxTokens: number;
  signal: AbortSignal;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** A reply that is no use has still been paid for, so it comes back with its usage instead of being thrown. */
export type ModelReply = Usage & ({ text: string } | { problem: string });

export type Model = (request: ModelRequest) => Promise<ModelReply>;

export class ModelError extends Error {
  constructor(
    message: string,
    /** `setup` would fail every turn alike: a bad key, an unknown model, a spent quota. */
    readonly kind: "setup" | "connection" | "request",
  ) {
    super(message);
  }
}

/** How often the SDKs retry a rate limit, an overload or a dropped connection. They honour `retry-after`. */
export const TRANSPORT_RETRIES = 4;

const SETUP_STATUSES = [401, 402, 403, 404];
const SPENT_QUOTA = /spend_limit|insufficient_quota|exceeded your current quota|credit balance|usage limits/i;

export function modelError(status: number | undefined, message: string, key: string | undefined): ModelError {
  // Some servers repeat the key that they refuse.
  const safe = (key ? message.replaceAll(key, "[key]") : message).slice(0, 500);
  if (status === undefined) return new ModelError(safe, "connection");
  return new ModelError(
    safe,
    SETUP_STATUSES.includes(status) || SPENT_QUOTA.test(message) ? "setup" : "request",
  );
}
