import { isTestFile } from "../../../behavior/suspect/weakening";
import { clipText } from "../../../platform/text/clip";
import { languageOf, type Language } from "../../../platform/text/highlight";
import type { Allowance } from "../allowance";
import { countChanges, type EditedLine, type FileEdit, type Hunk } from "./file-edit";
import { changedRanges, markTokens, type MarkedToken } from "./mark-changes";

export interface LineView extends Pick<EditedLine, "sign"> {
  tokens: MarkedToken[];
}

export interface HunkView extends Omit<Hunk, "lines"> {
  lines: LineView[];
}

export interface FileView extends Omit<FileEdit, "hunks"> {
  isTest: boolean;
  added: number;
  removed: number;
  hunks: HunkView[];
  /** How many lines and notes did not fit. */
  omitted: number;
}

const MAX_LABEL_LENGTH = 600;

export async function viewFile(
  { path, status, notes, hunks }: FileEdit,
  allowance: Allowance,
): Promise<FileView> {
  const shownNotes = notes.slice(0, allowance.fit(notes));
  const views: HunkView[] = [];
  let omitted = notes.length - shownNotes.length;
  for (const hunk of hunks) {
    const heading = clipText(hunk.heading, MAX_LABEL_LENGTH);
    const fitting = allowance.fit([heading, ...hunk.lines.map(({ text }) => text)]);
    omitted += hunk.lines.length + 1 - Math.max(fitting, hunk.lines.length > 0 ? 1 : 0);
    if (fitting === 0) continue;
    const lines = await viewLines(hunk.lines.slice(0, fitting - 1), languageOf(path), allowance);
    views.push({ ...hunk, heading, lines });
  }
  const shownPath = clipText(path, MAX_LABEL_LENGTH);
  return {
    path: shownPath,
    status,
    notes: shownNotes,
    isTest: isTestFile(shownPath),
    ...countChanges(hunks),
    hunks: views,
    omitted,
  };
}

/** A hunk near the top of a function often does, and its code would then be coloured as one long string. */
function startsInDocstring(code: string[]): boolean {
  const at = code.findIndex((line) => line.includes('"""'));
  if (code[at]?.trim() !== '"""') return false;
  const above = code.slice(0, at).findLast((line) => line.trim() !== "");
  // A docstring opens below a colon or, in a module, below comments. A string may be an argument.
  if (above !== undefined) return !/^#|[:(,]\s*$/.test(above);
  return code.filter((line) => line.includes('"""')).length === 1 && /[=(]/.test(code.slice(at).join(""));
}

async function viewLines(
  lines: EditedLine[],
  language: Language | null,
  allowance: Allowance,
): Promise<LineView[]> {
  if (!allowance.spend(lines.map(({ text }) => text)))
    return lines.map(({ sign, text }) => ({ sign, tokens: [{ text }] }));
  // Each side is read as code of its own, since the two interleaved are not a program.
  const sideWithout = async (other: string) => {
    const code = lines.filter(({ sign }) => sign !== other).map(({ text }) => text);
    const opening = language === "python" && startsInDocstring(code) ? ['"""'] : [];
    return (await allowance.color([...opening, ...code], language)).slice(opening.length).values();
  };
  const before = lines.some(({ sign }) => sign === "-") ? await sideWithout("+") : undefined;
  const after = await sideWithout("-");
  const ranges = changedRanges(lines);
  return lines.map(({ sign }, at) => {
    const old = sign === "+" ? undefined : before?.next().value;
    const tokens = sign === "-" ? old : after.next().value;
    return { sign, tokens: markTokens(tokens ?? [], ranges.get(at)) };
  });
}
