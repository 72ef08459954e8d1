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

function failure(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } }, { status });
}
