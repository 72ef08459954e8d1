import { parseShellSteps, type ShellStep } from "../../../behavior/tags/shell/steps";
import { programOf, unwrap } from "../../../behavior/tags/shell/words";
import { programWrites, redirectWrites } from "../../../behavior/tags/shell/writes";
import { languageOf, type Language } from "../../../platform/text/highlight";
import type { FileEdit } from "../diffs/file-edit";
import { readPatch } from "../diffs/read-patch";

/** Shell text, or the code or patch that it carries. A command's pieces join to exactly its text. */
export type ShellPiece = { text: string } & (
  { kind: "shell" } | { kind: "code"; language: Language | null } | { kind: "patch"; files: FileEdit[] }
);

const INTERPRETERS = new Map<string, Language>([
  ["python", "python"],
  ["node", "javascript"],
  ["bash", "shellscript"],
  ["sh", "shellscript"],
  ["sqlite3", "sql"],
  ["psql", "sql"],
]);
const INLINE_SCRIPT = /^([^\n]{0,300} -[ce] +(["']))([^]*\n[^]*)\2/;
const OPENS_PATCH = /^\s*(?:\*\*\* Begin Patch|diff --git |--- )/;
const MAX_PIECES = 100;

export function splitShell(text: string): ShellPiece[] {
  const pieces: ShellPiece[] = [];
  let end = 0;
  const steps = text.includes("\n") ? stepsOf(text) : [];
  for (const step of steps
    .filter((one) => one.input?.includes("\n") || one.text.includes("\n"))
    .slice(0, MAX_PIECES)) {
    const program = programOf(unwrap(step.words));
    const inline = INTERPRETERS.has(program) && !step.input ? INLINE_SCRIPT.exec(step.text) : null;
    const [lead = "\n", body] = inline ? [inline[1], inline[3]] : [undefined, step.input];
    const found = body ? text.indexOf(lead + body, end) : -1;
    if (!body || found < 0) continue;
    const files = OPENS_PATCH.test(body) ? readPatch(body) : null;
    const language = INTERPRETERS.get(program) ?? languageOfInput(step, steps);
    pieces.push(
      { kind: "shell", text: text.slice(end, found + lead.length) },
      files ? { kind: "patch", text: body, files } : { kind: "code", text: body, language },
    );
    end = found + lead.length + body.length;
  }
  return end < text.length || end === 0 ? [...pieces, { kind: "shell", text: text.slice(end) }] : pieces;
}

/** None if the text is not valid shell. */
export function stepsOf(text: string): ShellStep[] {
  try {
    return parseShellSteps(text)?.filter((item) => typeof item !== "string") ?? [];
  } catch {
    // Text nested deeply enough overflows the stack.
    return [];
  }
}

/** By the file that a heredoc is written to, or the program that it is piped to. */
function languageOfInput(step: ShellStep, steps: ShellStep[]): Language | null {
  const receiver = steps.find(({ upstream }) => upstream === step) ?? step;
  const [written] = [...redirectWrites(receiver), ...programWrites(receiver, () => undefined)];
  return INTERPRETERS.get(programOf(unwrap(receiver.words))) ?? languageOf(written?.path ?? "");
}
