import { z } from "zod";
import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { openRunDownload, RUN_DOWNLOADS } from "@/lib/training/open-download";
import { runIdSchema } from "@/lib/training/run-files";

export const GET = route(
  "viewer",
  z.object({ id: runIdSchema, what: z.enum(RUN_DOWNLOADS) }),
  async ({ id, what }, request) => download(request, await openRunDownload(id, what)),
);
