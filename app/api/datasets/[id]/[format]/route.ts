import { z } from "zod";
import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { exportOptionsSchema } from "@/lib/datasets/export/export-options";
import { openDownload } from "@/lib/datasets/export/open-download";

const inputSchema = exportOptionsSchema.extend({
  id: z.string(),
  file: z.string().optional(),
});

export const GET = route("viewer", inputSchema, async ({ id, file, ...options }, request) =>
  download(request, await openDownload(id, options, file)),
);
