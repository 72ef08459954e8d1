import { route } from "@/app/_server/route";
import { listMatches, matchTextSchema } from "@/lib/review/reader/matches";
import { rangeSchema } from "../range";

const inputSchema = rangeSchema(200).safeExtend({ text: matchTextSchema });

export const GET = route("viewer", inputSchema, async ({ trajectoryId, text, ...range }) =>
  Response.json(await listMatches(trajectoryId, text, range)),
);
