import { clipText } from "../../platform/text/clip";
import { joinTokens, type Language, type Token } from "../../platform/text/highlight";
import type { Command } from "../../trajectory/model/turn";
import { Allowance } from "./allowance";
import type { Argument } from "./calls/arguments";
import { readCall, type Action } from "./calls/read-call";
import { splitShell } from "./calls/split-shell";
import type { FileEdit } from "./diffs/file-edit";
import { viewFile, type FileView } from "./diffs/file-view";

export type CommandPart =
  | { kind: "shell" | "code"; tokens: Token[] }
  | { kind: "file"; file: FileView }
  | Extract<Action, { kind: "view" | "search" | "todos" }>;

export interface CommandView extends Pick<Command, "ran"> {
  /** The tool, or for an editor with several commands, the command. */
  name: string;
  parts: CommandPart[];
  /** Every argument that the parts do not show. */
  rest: Argument[];
  /** The call as the source had it. */
  raw: string;
}

// In characters.
const MAX_SHOWN = 200_000;
const MAX_COLORED = 30_000;

const CLOSING_MARK = /^(?:["']|.*)/;

/** A turn's commands share one allowance for colour, since a turn may have any number. */
export async function viewCommands(commands: Command[]): Promise<CommandView[]> {
  const allowance = new Allowance(MAX_COLORED, Infinity);
  const views: CommandView[] = [];
  for (const command of commands) views.push(await viewCommand(command, allowance.share(MAX_SHOWN)));
  return views;
}

async function viewCommand(command: Command, allowance: Allowance): Promise<CommandView> {
  const { tool, text, form, ran } = command;
  const raw = form.kind === "block" ? form.block : `${tool} ${form.arguments}`;
  const common = { ran, raw: clipText(raw, MAX_SHOWN) };
  if (text.length > MAX_SHOWN || raw.length > 2 * MAX_SHOWN)
    return {
      ...common,
      name: tool,
      parts: [{ kind: "shell", tokens: [{ text: clipText(text, MAX_SHOWN) }] }],
      rest: [],
    };
  const { name, action, rest } = readCall(command);
  return { ...common, name, parts: await partsOf(action, allowance), rest };
}

async function partsOf(action: Action, allowance: Allowance): Promise<CommandPart[]> {
  const color = async (text: string, language: Language | null): Promise<Token[]> => {
    const lines = await allowance.tokens(text.split("\n"), language);
    return joinTokens(lines.flatMap((line, at) => (at > 0 ? [{ text: "\n" }, ...line] : line)));
  };
  const parts: CommandPart[] = [];
  const addFiles = async (files: FileEdit[]) => {
    for (const file of files) parts.push({ kind: "file", file: await viewFile(file, allowance) });
  };

  if (action.kind === "edit") await addFiles(action.files);
  else if (action.kind === "python") parts.push({ kind: "code", tokens: await color(action.text, "python") });
  else if (action.kind === "shell") {
    for (const piece of splitShell(action.text)) {
      if (piece.kind === "patch") await addFiles(piece.files);
      else if (piece.kind === "code")
        parts.push({ kind: "code", tokens: await color(piece.text.replace(/^\n/, ""), piece.language) });
      else {
        // The mark that closes a heredoc or a script would be misread as the start of something.
        const closing = parts.length > 0 ? CLOSING_MARK.exec(piece.text)?.[0] : undefined;
        const tokens = await color(piece.text.slice(closing?.length), "shellscript");
        parts.push({
          kind: "shell",
          tokens: closing ? [{ text: closing, color: "comment" }, ...tokens] : tokens,
        });
      }
    }
  } else if (action.kind !== "other") parts.push(action);
  return parts;
}
