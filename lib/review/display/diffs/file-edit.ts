import { diffArrays } from "diff";

export interface EditedLine {
  sign: "+" | "-" | " ";
  text: string;
}

export interface Hunk {
  /** Where it lies, in words or as the name of the enclosing function. */
  heading: string;
  /** The first line's number before and after, where they are known. */
  start?: { before: number; after: number };
  /** The turn that made it, in a list of a whole run's edits. */
  turn?: number;
  lines: EditedLine[];
}

/** A change to one file, from a patch or from an editing tool. */
export interface FileEdit {
  /** Empty when the command does not say which file. */
  path: string;
  status: "modified" | "added" | "deleted" | "written" | "appended";
  /** Whatever else the patch says of the file, such as a new name or mode. */
  notes: string[];
  hunks: Hunk[];
}

/** Comparing costs the square of this. Past it, the old text is shown removed and the new text added. */
const MAX_CHANGED_LINES = 400;

export const splitLines = (text: string): string[] =>
  text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);

const signed = (sign: EditedLine["sign"], lines: string[]): EditedLine[] =>
  lines.map((text) => ({ sign, text }));

export function replacement(before: string, after: string, heading = ""): Hunk {
  // A line break that only one side ends with is part of the change.
  const keepsEnd = before !== "" && after !== "" && before.endsWith("\n") !== after.endsWith("\n");
  const [old = [], now = []] = [before, after].map((text) => splitLines(keepsEnd ? `${text}\n` : text));
  const changes = diffArrays(old, now, { maxEditLength: MAX_CHANGED_LINES });
  const lines = changes
    ? changes.flatMap(({ added, removed, value }) => signed(added ? "+" : removed ? "-" : " ", value))
    : [...signed("-", old), ...signed("+", now)];
  return { heading, lines };
}

export function wholeFile(path: string, text: string, status: "written" | "appended"): FileEdit {
  const start = status === "written" ? { before: 0, after: 1 } : undefined;
  return { path, status, notes: [], hunks: [{ heading: "", start, lines: signed("+", splitLines(text)) }] };
}

export function countChanges(hunks: Hunk[]): { added: number; removed: number } {
  const signs = hunks.flatMap(({ lines }) => lines.map(({ sign }) => sign));
  const count = (wanted: string) => signs.filter((sign) => sign === wanted).length;
  return { added: count("+"), removed: count("-") };
}
