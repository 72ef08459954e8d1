import { environment } from "../config";
import { FilmroomError } from "../errors";
import type { ModelChoice } from "./model";

type Provider = ModelChoice["provider"];

export const DEFAULT_ANTHROPIC_MODEL = "claude-sonnet-5-5";

const MAKERS_URLS: Record<Provider, string> = {
  anthropic: "https://api.anthropic.com",
  openai: "https://api.openai.com/v1",
};

/** What the environment says about a provider. */
export function providerSetup(provider: Provider): {
  baseUrl: string;
  key: string | undefined;
  isSetUp: boolean;
} {
  const prefix = provider === "anthropic" ? "ANTHROPIC" : "OPENAI";
  const { [`${prefix}_BASE_URL` as const]: baseUrl, [`${prefix}_API_KEY` as const]: key } = environment();
  return { baseUrl: baseUrl ?? MAKERS_URLS[provider], key, isSetUp: !!(baseUrl ?? key) };
}

export function endpointOf({ provider, baseUrl, sendKey }: ModelChoice): {
  baseUrl: string;
  key: string | undefined;
} {
  const setup = providerSetup(provider);
  const endpoint = { baseUrl: baseUrl ?? setup.baseUrl, key: sendKey ? setup.key : undefined };
  if (!endpoint.key && endpoint.baseUrl === MAKERS_URLS[provider]) {
    throw new FilmroomError(
      "unavailable",
      `Set ${provider.toUpperCase()}_API_KEY, or give the base URL of a local server.`,
    );
  }
  return endpoint;
}
