import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";

/** Hashes through JSON, which keeps lone surrogates apart where UTF-8 would merge them. */
export function hashOf(value: unknown): string {
  return hashOfJson(JSON.stringify(value));
}

export const hashOfJson = (json: string): string => hash("sha256", json);

export async function hashOfStream(content: AsyncIterable<Buffer>): Promise<string> {
  const running = createHash("sha256");
  for await (const chunk of content) running.update(chunk);
  return running.digest("hex");
}

export const hashOfFile = (file: string): Promise<string> => hashOfStream(createReadStream(file));

/** Short enough to type, and long enough that a million trajectories will not collide. */
export function idFrom(hash: string): string {
  return hash.slice(0, 16);
}
