import { route } from "@/app/_server/route";
import { loadPlainViews } from "@/lib/review/turn-view";
import { rangeSchema } from "../range";

export const GET = route("viewer", rangeSchema(20), async ({ trajectoryId, ...range }) => {
  const views = await loadPlainViews(trajectoryId, range);
  // The reader has already shown each observation, as the result of the turn before.
  return Response.json(views.map((view) => ({ ...view, observation: [] })));
});
