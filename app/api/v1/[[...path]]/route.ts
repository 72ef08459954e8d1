import { z } from "zod";
import { route, type Handler } from "@/app/_server/route";
import { FilmroomError } from "@/lib/platform/errors";
import { findEndpoint } from "../_api/endpoints";

const paramsSchema = z.object({ path: z.array(z.string()).default([]) });

const noSuchEndpoint = route("viewer", z.unknown(), (_, { method }) => {
  throw new FilmroomError(
    "not-found",
    `There is no ${method} at this path. /api/v1/openapi.json lists what there is.`,
  );
});

const dispatch: Handler = async (request, context) => {
  // Next sends HEAD to the handler of GET, and drops the body.
  const method = request.method === "HEAD" ? "GET" : request.method;
  const found = findEndpoint(method, paramsSchema.parse(await context.params).path);
  if (!found) return noSuchEndpoint(request, context);
  return found.endpoint.handle(request, { params: Promise.resolve(found.params) });
};

export { dispatch as DELETE, dispatch as GET, dispatch as PATCH, dispatch as POST, dispatch as PUT };
