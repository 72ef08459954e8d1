import { z } from "zod";

export const ERROR_CODES = [
  "invalid",
  "unauthenticated",
  "forbidden",
  "not-found",
  "conflict",
  "too-many",
  "unavailable",
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure whose message is written for the user. Anything else that is thrown is a bug. */
export class FilmroomError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Parses outside input, and names the field and the cause when it is wrong. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new FilmroomError("invalid", describeError(parsed.error));
}

export function describeError(error: unknown): string {
  if (error instanceof z.ZodError) {
    const described = error.issues.slice(0, 3).map(({ path, message }) => {
      return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
    });
    return described.join("; ");
  }
  // Node reports a refused connection to a name with several addresses as an error with no message.
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or Postgres error. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
