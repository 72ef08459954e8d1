import { Readable } from "node:stream";
import type { Download } from "@/lib/platform/zip";

/** The name must be one that Filmroom made, with no quote or line break in it. */
export function download(
  request: Request,
  { name, content }: Download,
  type = "application/octet-stream",
): Response {
  const headers = { "Content-Type": type, "Content-Disposition": `attachment; filename="${name}"` };
  if (request.method !== "HEAD") return new Response(Readable.toWeb(content) as ReadableStream, { headers });
  content.destroy();
  return new Response(null, { headers });
}
