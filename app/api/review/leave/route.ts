import { z } from "zod";
import { currentReviewer } from "@/app/_server/reviewer";
import { route } from "@/app/_server/route";
import { releaseLeases } from "@/lib/review/queue/lease-turns";

export const POST = route(z.object({}), async () => {
  await releaseLeases(await currentReviewer());
  return new Response(null, { status: 204 });
});
