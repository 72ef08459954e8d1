import { z } from "zod";
import { jsonBody, route } from "@/app/_server/route";
import { advanceQueue, advanceSchema } from "@/lib/review/queue/advance-queue";

// A route and not a server action, which would wait in line behind the saves.
export const POST = route("reviewer", z.object({}), async (_, request, { name }) =>
  Response.json(await advanceQueue(await jsonBody(advanceSchema, request), name)),
);
