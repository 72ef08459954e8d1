import { parse } from "node:querystring";
import { z } from "zod";
import { orderFrom, selectionFrom } from "@/app/_server/page-input";
import { route } from "@/app/_server/route";
import { findNeighbors } from "@/lib/review/reader/neighbors";
import { trajectoryIdSchema } from "@/lib/trajectory/model/inputs";

/** `list` is the explorer's query string. */
const inputSchema = z.object({ trajectoryId: trajectoryIdSchema, list: z.string().default("") });

export const GET = route("viewer", inputSchema, async ({ trajectoryId, list }) => {
  const query = parse(list);
  return Response.json(await findNeighbors(trajectoryId, selectionFrom(query), orderFrom(query)));
});
