import type { Sample } from "../sample";
import { toMessagesRow } from "./messages";

/** Each format turns a frozen sample into one row. */
export const EXPORT_FORMATS = { messages: toMessagesRow } satisfies Record<
  string,
  (sample: Sample) => unknown
>;

export type ExportFormat = keyof typeof EXPORT_FORMATS;
export const EXPORT_FORMAT_NAMES = Object.keys(EXPORT_FORMATS) as ExportFormat[];
