import { z } from "zod";
import { route } from "@/app/_server/route";
import { releaseLeases } from "@/lib/review/queue/lease-turns";

export const POST = route("reviewer", z.object({}), async (_input, _request, { name }) => {
  await releaseLeases(name);
  return new Response(null, { status: 204 });
});
