import { z } from "zod";
import { download } from "@/app/_server/download";
import { jsonBody, route, type Handler } from "@/app/_server/route";
import type { Person, Role } from "@/lib/platform/auth/roles";
import { FilmroomError, parseInput } from "@/lib/platform/errors";
import type { Download } from "@/lib/platform/zip";

/** A body or an answer that is a file, and not JSON. */
export const FILE = "file";
type Content = z.ZodType | typeof FILE;

interface Description<Parameters extends z.ZodObject, Body extends Content, Answer extends Content> {
  id: string;
  method: "GET" | "POST" | "DELETE";
  /** With its parameters in braces. */
  path: string;
  role: Role;
  summary: string;
  /** Those of the path and of the query. */
  parameters?: Parameters;
  body?: Body;
  answer: Answer;
  status?: 201 | 202;
}

export interface Endpoint extends Description<z.ZodObject, Content, Content> {
  handle: Handler;
}

interface Call<Parameters extends z.ZodObject, Body> {
  parameters: z.output<Parameters>;
  body: Body extends z.ZodType ? z.output<Body> : undefined;
  request: Request;
  person: Person;
}

/** One description gives the guard, the parsing, the answer's fields and the OpenAPI entry, so they cannot differ. */
export function endpoint<Parameters extends z.ZodObject, Body extends Content, Answer extends Content>(
  description: Description<Parameters, Body, Answer>,
  run: (call: Call<Parameters, Body>) => Promise<Answer extends z.ZodType ? z.input<Answer> : Download>,
): Endpoint {
  const { role, parameters: parameterSchema, body: bodySchema, answer, status } = description;
  const handle = route(role, z.unknown(), async (given, request, person) => {
    const parameters = parseKnown(parameterSchema ?? z.object({}), given);
    const body =
      typeof bodySchema === "object"
        ? parseKnown(bodySchema, await jsonBody(z.unknown(), request))
        : undefined;
    const result = await run({ parameters, body, request, person } as Call<Parameters, Body>);
    return typeof answer === "object"
      ? Response.json(answer.parse(result), { status })
      : download(request, result as Download);
  });
  return { ...description, handle };
}

/** A misspelt filter or cost cap must not be dropped in silence. */
export function parseKnown<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = parseInput(schema, given);
  const [unknown] = droppedFields(given, parsed);
  if (unknown)
    throw new FilmroomError(
      "invalid",
      `There is no field or parameter ${JSON.stringify(unknown.slice(0, 100))}.`,
    );
  return parsed;
}

function droppedFields(given: unknown, kept: unknown): string[] {
  const [from, to] = [given, kept].map((value) => z.record(z.string(), z.unknown()).safeParse(value).data);
  if (!from || !to) return [];
  return Object.keys(from).flatMap((key) =>
    Object.hasOwn(to, key) ? droppedFields(from[key], to[key]).map((inner) => `${key}.${inner}`) : key,
  );
}
