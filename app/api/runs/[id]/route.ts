import { z } from "zod";
import { route } from "@/app/_server/route";
import { runIdSchema } from "@/lib/training/run-files";
import { watchRun } from "@/lib/training/watch-run";

export const GET = route("viewer", z.object({ id: runIdSchema }), async ({ id }) =>
  Response.json(await watchRun(id)),
);
