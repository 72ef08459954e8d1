import { z } from "zod";
import { STATUSES } from "@/app/_server/route";
import { FILE, type Endpoint } from "./endpoint";
import { ENDPOINTS } from "./endpoints";

const errorSchema = z.object({
  error: z.object({ code: z.enum(Object.keys(STATUSES)), message: z.string() }),
});

/** Always as input, which leaves an object open to the fields that a later version adds. */
function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, { io: "input" });
  return described;
}

function content(schema: z.ZodType | typeof FILE): object {
  return schema === FILE
    ? { "application/octet-stream": { schema: { type: "string", format: "binary" } } }
    : { "application/json": { schema: jsonSchema(schema) } };
}

function operation(
  { id, path, role, summary, parameters, body, answer, status }: Endpoint,
  tag: string,
): object {
  const { properties = {}, required = [] } = jsonSchema(parameters ?? z.object({}));
  return {
    operationId: id,
    tags: [tag],
    summary,
    description: `Needs the role of ${role}.`,
    "x-role": role,
    parameters: Object.entries(properties).map(([name, schema]) =>
      path.includes(`{${name}}`)
        ? { name, in: "path", required: true, schema }
        : { name, in: "query", required: required.includes(name), schema },
    ),
    requestBody: body && { required: true, content: content(body) },
    responses: {
      [status ?? 200]: { description: status === 202 ? "Started" : "Done", content: content(answer) },
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, endpoints] of Object.entries(ENDPOINTS))
    for (const one of endpoints) (paths[one.path] ??= {})[one.method.toLowerCase()] = operation(one, tag);
  return {
    openapi: "3.1.0",
    info: { title: "Filmroom", version: "1" },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "Needed where there are accounts" },
      },
      responses: { Error: { description: "Why it was not done", content: content(errorSchema) } },
    },
  };
}
