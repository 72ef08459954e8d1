import { z } from "zod";
import { polled, route } from "@/app/_server/route";
import { getJob } from "@/lib/workflows/jobs";

export const GET = polled(
  route("viewer", z.object({ id: z.string() }), async ({ id }) => Response.json(await getJob(id))),
);
