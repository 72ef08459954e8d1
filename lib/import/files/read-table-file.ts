// Reads CSV as spreadsheets save it: in any common encoding, with any common separator, and below title rows.
import { parse } from "csv-parse/sync";
import { z } from "zod";
import { describeError, FilmroomError } from "../../platform/errors";
import { decodeTable } from "../../platform/text/encoding";
import { formatBytes } from "../../platform/text/plural";
import { bytesOf } from "./bytes";

const HEAD = { bytes: 32 * 1024, lines: 50 };
const SEPARATORS = [",", ";", "\t", "|"];

export interface TableRow {
  line: number;
  cells: Partial<Record<string, string>>;
  /** Values past the last column, as when a number's comma was not quoted. */
  hasExtraCells: boolean;
}

export interface TableHeader {
  /** How many lines are above it. */
  above: number;
  delimiter: string;
  columns: string[];
}

const recordsSchema = z.array(
  z.object({ record: z.array(z.string()), info: z.object({ lines: z.number() }) }),
);

/** "Instance ID" is `instance_id`. */
export const columnName = (cell: string): string =>
  cell
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("_") ?? "";

/** Enough of a file's text to tell what it is. */
export async function readOpening(location: string): Promise<string> {
  return textOf((await firstBytes(location, HEAD.bytes)).subarray(0, HEAD.bytes));
}

/** The first of a file's opening lines whose columns `isHeader` accepts. JSON has none. */
export async function findHeader(
  location: string,
  isHeader: (columns: string[]) => boolean,
  nameOf: (cell: string) => string = columnName,
): Promise<TableHeader | undefined> {
  const head = await readOpening(location);
  if (head.trimStart().startsWith("{")) return undefined;
  for (const [above, line] of head.split("\n", HEAD.lines).entries()) {
    if (/^\s*\[/.test(line)) continue;
    const [widest] = SEPARATORS.map((delimiter) => ({
      above,
      delimiter,
      columns: cellsIn(line, delimiter).map(nameOf),
    }))
      .filter(({ columns }) => isHeader(columns))
      .sort((one, other) => other.columns.length - one.columns.length);
    if (widest) return widest;
  }
  return undefined;
}

function cellsIn(line: string, delimiter: string): string[] {
  try {
    return recordsIn(line, delimiter)[0]?.record ?? [];
  } catch {
    // A title row can have a stray quote.
    return [];
  }
}

interface TableLimit {
  /** Names the table in errors, such as "score table". */
  what: string;
  maxBytes: number;
}

export async function readTableText(location: string, { what, maxBytes }: TableLimit): Promise<string> {
  const bytes = await firstBytes(location, maxBytes + 1);
  if (bytes.length > maxBytes)
    throw new FilmroomError("invalid", `A ${what} can be at most ${formatBytes(maxBytes)}.`);
  return textOf(bytes);
}

/** The rows below a header. */
export async function readTableRows(
  location: string,
  { above, delimiter, columns }: TableHeader,
  { what, maxBytes }: TableLimit,
): Promise<TableRow[]> {
  // Title rows are emptied, since a stray quote in one would swallow the header.
  const body = (await readTableText(location, { what, maxBytes }))
    .split("\n")
    .fill("", 0, above + 1)
    .join("\n");
  try {
    return recordsIn(body, delimiter).map(({ record, info }) => ({
      line: info.lines,
      cells: Object.fromEntries(columns.map((name, at) => [name, record[at]?.trim()])),
      hasExtraCells: record.slice(columns.length).some((cell) => cell.trim()),
    }));
  } catch (cause) {
    throw new FilmroomError("invalid", `This ${what} cannot be read. ${describeError(cause)}.`, { cause });
  }
}

function recordsIn(text: string, delimiter: string): z.infer<typeof recordsSchema> {
  return recordsSchema.parse(
    parse(text, {
      delimiter,
      info: true,
      ltrim: delimiter !== "\t",
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
    }),
  );
}

async function firstBytes(location: string, least: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bytesOf(location)) {
    chunks.push(chunk);
    if ((length += chunk.length) >= least) break;
  }
  return Buffer.concat(chunks);
}

const textOf = async (bytes: Buffer): Promise<string> =>
  (await decodeTable(bytes)).normalize().replace(/\r\n?/g, "\n");
