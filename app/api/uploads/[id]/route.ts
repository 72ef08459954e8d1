import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { z } from "zod";
import { route } from "@/app/_server/route";
import { saveUpload, uploadIdSchema, uploadPathSchema } from "@/lib/ingest/uploads";

export const PUT = route(
  z.object({ id: uploadIdSchema, path: uploadPathSchema }),
  async ({ id, path }, request) => {
    const body = request.body
      ? Readable.fromWeb(request.body as ReadableStream<Uint8Array>)
      : Readable.from([]);
    await saveUpload(id, path, body, Number(request.headers.get("content-length")));
    return new Response(null, { status: 204 });
  },
);
