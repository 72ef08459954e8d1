import { existsSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { isPlainObject } from "../../platform/text/map-strings";
import type { InputFile } from "../files/input-file";

/** Whose round a file under `players/` is. */
export interface Seat {
  metadata: InputFile;
  player: string;
  round: number;
}

export const changesSchema = z.object({ incremental_diff: z.string().nullish(), full_diff: z.string() });

export function isChanges(document: unknown): boolean {
  return isPlainObject(document) && "round" in document && "full_diff" in document;
}

/** Reads `players/<name>/<anything>_r<N>.*`, whose tournament's metadata lies beside `players`. */
export function seatOf(file: InputFile): Seat | null {
  const [, player, round] = /(?:^|\/)players\/([^/]+)\/[^/]*_r(\d{1,6})[._][^/]*$/i.exec(file.path) ?? [];
  if (!player || !round) return null;
  const beside = (place: string): string => path.join(place, "../../../metadata.json");
  const metadata = { path: beside(file.path), location: beside(file.location), named: false };
  return existsSync(metadata.location) ? { metadata, player, round: Number(round) } : null;
}

/** A round can leave a thousand game records, and the metadata repeats all that matters of them. */
export function isGameRecord(file: InputFile): boolean {
  return !file.named && /(?:^|\/)rounds(?:\.tar\.gz$|\/(?:round_)?\d+(?:\.tar\.gz$|\/))/.test(file.path);
}
