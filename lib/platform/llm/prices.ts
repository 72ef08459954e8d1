import { z } from "zod";
import type { Usage } from "./model";

/** US dollars for a million tokens. */
export const priceSchema = z.object({ input: z.number().min(0), output: z.number().min(0) });
export type Price = z.infer<typeof priceSchema>;

// Anthropic's list prices of December 2026. The user's own figures replace them.
const KNOWN_PRICES: [RegExp, Price][] = [
  [/claude-sonnet-4[-.][56]/, { input: 3, output: 15 }],
  [/claude-sonnet-5/, { input: 2, output: 10 }],
];

export function knownPrice(model: string): Price | undefined {
  return KNOWN_PRICES.find(([pattern]) => pattern.test(model))?.[1];
}

export function costOf({ inputTokens, outputTokens }: Usage, price: Price | undefined): number {
  return price ? (inputTokens * price.input + outputTokens * price.output) / 1e6 : 0;
}
