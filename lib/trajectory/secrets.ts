import { z } from "zod";
import { mapStrings } from "../platform/text/map-strings";

export const secretSchema = z.object({ kind: z.string(), value: z.string() });
export type Secret = z.infer<typeof secretSchema>;

const MASK = "[MASKED_SECRET]";

export function mergeSecrets(...lists: Secret[][]): Secret[] {
  return [...new Map(lists.flat().map((secret) => [secret.value, secret])).values()];
}

/** Replaces the secrets wherever they stand in a value, and counts how often. */
export function maskSecrets<Value>(value: Value, secrets: Secret[]): { masked: Value; count: number } {
  if (secrets.length === 0) return { masked: value, count: 0 };
  // A tool call's arguments hold them as JSON. Longest first, since one can contain another.
  const spellings = [
    ...new Set(secrets.flatMap((secret) => [secret.value, JSON.stringify(secret.value).slice(1, -1)])),
  ];
  spellings.sort((a, b) => b.length - a.length);
  let count = 0;
  const mask = (text: string): string =>
    spellings.reduce((rest, spelling) => rest.replaceAll(spelling, () => (count++, MASK)), text);
  return { masked: mapStrings(value, mask), count };
}
