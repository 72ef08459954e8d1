import { Readable } from "node:stream";
import { z } from "zod";
import { route } from "@/app/_server/route";
import { EXPORT_FORMAT_NAMES } from "@/lib/datasets/formats";
import { openDownload } from "@/lib/datasets/open-download";

const inputSchema = z.object({
  id: z.string(),
  format: z.enum(EXPORT_FORMAT_NAMES),
  file: z.string().optional(),
});

export const GET = route(inputSchema, async ({ id, format, file }) => {
  const { name, content } = await openDownload(id, format, file);
  return new Response(Readable.toWeb(content) as ReadableStream, {
    headers: {
      "Content-Type": "application/octet-stream",
      "Content-Disposition": `attachment; filename="${name}"`,
    },
  });
});
