import { z } from "zod";
import { route } from "@/app/_server/route";
import { findStop, stopKindSchema } from "@/lib/review/reader/landmarks";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";
import { placeParameter } from "../range";

const inputSchema = z.object({
  trajectoryId: trajectoryIdSchema,
  kind: stopKindSchema,
  turn: placeParameter,
  direction: z.enum(["next", "previous"]),
});

export const GET = route("viewer", inputSchema, async ({ trajectoryId, ...wanted }) =>
  Response.json(await findStop(trajectoryId, wanted)),
);
