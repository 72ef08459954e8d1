import type { z } from "zod";
import { isFromThisMachine } from "@/lib/platform/auth/same-machine";
import { FilmroomError, parseInput, type ErrorCode } from "@/lib/platform/errors";

const STATUSES: Record<ErrorCode, number> = {
  invalid: 400,
  "not-found": 404,
  conflict: 409,
  unavailable: 503,
};

type Handler = (request: Request, context: { params: Promise<object> }) => Promise<Response>;

/** Every route's guard, parsing and error handling. The schema sees the query and the path's parameters together. */
export function route<Schema extends z.ZodType>(
  schema: Schema,
  answer: (input: z.output<Schema>, request: Request) => Promise<Response>,
): Handler {
  return async (request, { params }) => {
    if (!isFromThisMachine(request.headers))
      return failure(403, "forbidden", "Filmroom answers only on localhost.");
    try {
      const input = { ...Object.fromEntries(new URL(request.url).searchParams), ...(await params) };
      return await answer(parseInput(schema, input), request);
    } catch (error) {
      if (error instanceof FilmroomError) return failure(STATUSES[error.code], error.code, error.message);
      throw error;
    }
  };
}

const LARGEST_BODY = 256 * 1024;

export async function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
  request: Request,
): Promise<z.output<Schema>> {
  if (!(Number(request.headers.get("content-length") ?? Infinity) <= LARGEST_BODY))
    throw new FilmroomError(
      "invalid",
      `The body must state its length, and be at most ${LARGEST_BODY / 1024} KB.`,
    );
  const body: unknown = await request.json().catch(() => {
    throw new FilmroomError("invalid", "The body is not JSON.");
  });
  return parseInput(schema, body);
}

function failure(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } }, { status });
}
