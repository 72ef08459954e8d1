import { route } from "@/app/_server/route";
import { loadOutlineTurns } from "@/lib/review/reader/outline";
import { rangeSchema } from "../range";

export const GET = route("viewer", rangeSchema(200), async ({ trajectoryId, ...range }) =>
  Response.json(await loadOutlineTurns(trajectoryId, range)),
);
