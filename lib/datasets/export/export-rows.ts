// From frozen samples to a format's rows. Requests and results are plain data, so that any thread can do it.
import { linesIn } from "../../platform/line-files";
import { sampleSchema, withReasoningInReplies, type Sample } from "../samples/sample";
import { divide, segmentsOf, type Student } from "../student/student";
import { studentIn } from "../student/tokenizers";
import { commandConversion, type Converted } from "./convert-commands";
import type { ExportOptions } from "./export-options";
import { EXPORT_FORMATS } from "./formats";
import type { ExportFormatSpec } from "./formats/format";
import { encodeRows, type JsonRows } from "./json-rows";
import { wellFormed } from "./well-formed";

interface Request {
  /** Whole lines of a samples file. */
  chunk: Uint8Array;
  options: ExportOptions;
  hasStudent: boolean;
  tokenizerFolder: string | null;
}

export interface Exported<Rows> {
  rows: Rows;
  samples: number;
  /** In tokens, where the format has a config that needs it. */
  longest: number;
  converted: Converted;
}

export function formatFor({ format }: ExportOptions, hasStudent: boolean): ExportFormatSpec {
  const general: ExportFormatSpec = EXPORT_FORMATS[format];
  return { ...general, ...(hasStudent && general.forStudent) };
}

export async function rowsOf({
  chunk,
  options,
  hasStudent,
  tokenizerFolder,
}: Request): Promise<Exported<object[]>> {
  const [format, student] = [formatFor(options, hasStudent), await studentIn(tokenizerFolder)];
  const { convert, converted } = commandConversion(options.commands, format.needsFences?.(student));
  const exported: Exported<object[]> = { rows: [], samples: 0, longest: 0, converted };
  for (const line of linesIn(chunk)) {
    const frozen = sampleSchema.parse(JSON.parse(line));
    const changed = convert(frozen);
    // Results become user messages or cease to be, which changes what a template keeps of earlier turns.
    for (const sample of changed === frozen ? [frozen] : divide(changed, student)) {
      if (format.configs) exported.longest = Math.max(exported.longest, lengthOf(sample, student));
      const shown = wellFormed(format.keepsReasoningApart ? sample : withReasoningInReplies(sample));
      exported.rows.push(...format.rows(shown, student));
    }
    exported.samples++;
  }
  return exported;
}

export async function jsonRowsOf(request: Request): Promise<Exported<JsonRows>> {
  const exported = await rowsOf(request);
  return { ...exported, rows: encodeRows(exported.rows) };
}

/** Without a tokenizer it is the size in bytes, which no count of tokens can exceed. */
function lengthOf(sample: Sample, student: Student): number {
  if (student.encode) return sample.tokens;
  return segmentsOf(sample, student).reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
}
