import { Readable } from "node:stream";
import type { Download } from "@/lib/platform/zip";

/** The name must be one that Filmroom made, with no quote or line break in it. */
export function download({ name, content }: Download): Response {
  return new Response(Readable.toWeb(content) as ReadableStream, {
    headers: {
      "Content-Type": "application/octet-stream",
      "Content-Disposition": `attachment; filename="${name}"`,
    },
  });
}
