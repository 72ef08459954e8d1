import Encoding from "encoding-japanese";
import iconv from "iconv-lite";

const FIRST_CHARACTER_BYTES = 2;
const TABLE_ENCODINGS = {
  includeEncodings: ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"],
  maxBytes: Number.MAX_SAFE_INTEGER,
};

/**
 * The encoding of JSON, or other text that starts with ASCII or a byte-order mark. Only the first character counts, so
 * that a damaged line cannot change how the others are read. iconv-lite finds the byte order of UTF-16.
 */
export function encodingOf(start: Buffer): "utf-8" | "utf-16" {
  return Encoding.detect(start.subarray(0, FIRST_CHARACTER_BYTES), "UTF16") ? "utf-16" : "utf-8";
}

/** A whole file's text, without its byte-order mark. */
export function decodeText(bytes: Buffer): string {
  return iconv.decode(bytes, encodingOf(bytes));
}

/** A spreadsheet's text, which Excel may also save as Windows-1252. Binary data is left for the parser to refuse. */
export async function decodeTable(bytes: Buffer): Promise<string> {
  // Its tables are over a megabyte, which every command would load.
  const { chardet } = await import("jschardet");
  return iconv.decode(bytes, chardet.detect(bytes, TABLE_ENCODINGS).encoding ?? "utf-8");
}
