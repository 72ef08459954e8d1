import type { z } from "zod";
import type { Person, Role } from "@/lib/platform/auth/roles";
import { asPolling } from "@/lib/platform/db/client";
import { FilmroomError, parseInput, type ErrorCode } from "@/lib/platform/errors";
import { log } from "@/lib/platform/log";
import { toUserError } from "@/lib/platform/outages";
import { requireOwnSite, requireRole } from "./person";

export const STATUSES: Record<ErrorCode | "internal", number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-many": 429,
  internal: 500,
  unavailable: 503,
};

export type Handler = (request: Request, context: { params: Promise<object> }) => Promise<Response>;

/** Every route's guard, parsing and error handling. The schema sees the query and the path's parameters together. */
export function route<Schema extends z.ZodType>(
  role: Role,
  schema: Schema,
  answer: (input: z.output<Schema>, request: Request, person: Person) => Promise<Response>,
): Handler {
  return routeForAnyone(async (request, { params }) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    const person = await requireRole(role, token);
    const input = { ...Object.fromEntries(new URL(request.url).searchParams), ...(await params) };
    return answer(parseInput(schema, input), request, person);
  });
}

/** A route that pages or monitors call on a timer, which is no sign that someone is waiting for a page. */
export function polled(answer: Handler): Handler {
  return (request, context) => asPolling(() => answer(request, context));
}

export function routeForAnyone(answer: Handler): Handler {
  return async (request, context) => {
    try {
      await requireOwnSite();
      return await answer(request, context);
    } catch (error) {
      const failure = toUserError(error);
      if (failure !== error)
        log.error({ err: error, path: new URL(request.url).pathname }, "A request failed");
      const { code, message } =
        failure ?? ({ code: "internal", message: "Filmroom failed. Its log has the cause." } as const);
      return Response.json({ error: { code, message } }, { status: STATUSES[code] });
    }
  };
}

const MAX_BODY_BYTES = 256 * 1024;

/** No body counts as `{}`. */
export async function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
  request: Request,
): Promise<z.output<Schema>> {
  const text = await readBody(request);
  return parseInput(schema, text ? parseJson(text) : {});
}

async function readBody({ body, headers }: Request): Promise<string> {
  const tooLarge = new FilmroomError("invalid", `The body can be at most ${MAX_BODY_BYTES / 1024} KB.`);
  if (Number(headers.get("content-length")) > MAX_BODY_BYTES) throw tooLarge;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_BODY_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new FilmroomError("invalid", "The body is not JSON.");
  }
}
