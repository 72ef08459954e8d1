import { describeError, FilmroomError, systemCode } from "./errors";

// Prisma, pg and Node each word these in their own way, and Prisma keeps the cause only in its message.
// Postgres 15 refuses a new connection on a full disk with "could not write init file", and gives no cause.
const DISK_FULL = /\b(ENOSPC|EDQUOT|53100)\b|no space left on device|could not write init file/i;
const DATABASE_LOST =
  /\b(ECONNREFUSED|ECONNRESET|EPIPE|57P0[123]|0800[036]|P1001|P1017|P2028)\b|connect ENOENT|connection terminated|terminating connection|not queryable|reach database server|closed the connection|ConnectionClosed|database system is/i;

function mentions(error: unknown, pattern: RegExp): boolean {
  if (!(error instanceof Error)) return false;
  return pattern.test(`${systemCode(error)} ${describeError(error)}`) || mentions(error.cause, pattern);
}

export const isDiskFull = (error: unknown): boolean => mentions(error, DISK_FULL);

/** Postgres's codes for a corrupt table, a corrupt index and a missing file. */
export const isCorruption = (error: unknown): boolean =>
  /^(XX001|XX002|58P01)$/.test(systemCode(error) ?? "");

/** A FilmroomError already has a message for the user, and may be about some other server. */
export const isDatabaseLost = (error: unknown): boolean =>
  !(error instanceof FilmroomError) && mentions(error, DATABASE_LOST);

/** The error with a message for the user, or null if it is a bug. */
export function toUserError(cause: unknown): FilmroomError | null {
  if (cause instanceof FilmroomError) return cause;
  if (isDiskFull(cause))
    return new FilmroomError("unavailable", "The disk is full. Free some space, and try again.", { cause });
  if (isDatabaseLost(cause))
    return new FilmroomError("unavailable", "The database did not answer. Try again in a moment.", { cause });
  return null;
}
