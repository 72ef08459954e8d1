import { createHash } from "node:crypto";

/** Hashes through JSON, which keeps lone surrogates apart where UTF-8 would merge them. */
export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** Short enough to type, and long enough that a million trajectories will not collide. */
export function idFrom(hash: string): string {
  return hash.slice(0, 16);
}
