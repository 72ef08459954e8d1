import { randomBytes } from "node:crypto";
import { hashOf } from "../hash";

/** For a token or a link. Only the hash is stored, and the prefix lets a log or a scanner know the secret. */
export function newSecret(): { secret: string; hash: string } {
  const secret = `filmroom_${randomBytes(32).toString("base64url")}`;
  return { secret, hash: hashOf(secret) };
}
