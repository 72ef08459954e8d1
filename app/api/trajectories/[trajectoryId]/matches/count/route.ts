import { z } from "zod";
import { route } from "@/app/_server/route";
import { countMatches, matchTextSchema } from "@/lib/review/reader/matches";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";
import { placeParameter } from "../../range";

const inputSchema = z.object({
  trajectoryId: trajectoryIdSchema,
  text: matchTextSchema,
  turn: placeParameter,
});

export const GET = route("viewer", inputSchema, async ({ trajectoryId, text, turn }) =>
  Response.json(await countMatches(trajectoryId, text, turn)),
);
