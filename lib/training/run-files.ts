import { open } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { homePath } from "../platform/config";

/** It is also a folder's name. */
export const runIdSchema = z.string().regex(/^[0-9a-f]{8}$/, "must be a run's id, such as 3fa9c01b");

/** `output` holds the trainer's checkpoint until the run is done. */
export const runPath = (
  id: string,
  part: "bundle" | "output" | "adapter" | "log.txt" | "results.zip",
): string => homePath("runs", id, part);

const TAIL_BYTES = 32 * 1024;

export async function logTail(id: string): Promise<string> {
  const file = await open(runPath(id, "log.txt")).catch(() => null);
  if (!file) return "";
  try {
    const start = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(TAIL_BYTES), 0, TAIL_BYTES, start);
    const text = stripVTControlCharacters(buffer.toString("utf8", 0, bytesRead));
    return start > 0 ? `…${text.slice(text.indexOf("\n"))}` : text;
  } finally {
    await file.close();
  }
}
