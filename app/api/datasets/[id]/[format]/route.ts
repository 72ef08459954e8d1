import { Readable } from "node:stream";
import { z } from "zod";
import { route } from "@/app/_server/route";
import { exportOptionsSchema } from "@/lib/datasets/export-options";
import { openDownload } from "@/lib/datasets/open-download";

const inputSchema = exportOptionsSchema.extend({
  id: z.string(),
  file: z.string().optional(),
});

export const GET = route(inputSchema, async ({ id, file, ...options }) => {
  const { name, content } = await openDownload(id, options, file);
  return new Response(Readable.toWeb(content) as ReadableStream, {
    headers: {
      "Content-Type": "application/octet-stream",
      "Content-Disposition": `attachment; filename="${name}"`,
    },
  });
});
