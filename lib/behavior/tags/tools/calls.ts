import { z } from "zod";
import type { Command } from "../../../trajectory/model/turn";
import { parseShellSteps } from "../shell/steps";

/** A tool call in one shape, whether it came as JSON or as one of SWE-agent's actions. */
export interface NormalizedCall {
  /** The tool in lower case, or for an editor with several commands, the command. */
  action: string;
  given: Record<string, unknown>;
  linesReplaced?: number;
  firstLine?: number;
}

const EDITOR = /^(?:str_replace_editor|str_replace_based_edit_tool|file_editor|text_editor)$/;
const argumentsSchema = z.record(z.string(), z.unknown());

export function jsonArguments(text: string): NormalizedCall["given"] | undefined {
  try {
    return argumentsSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function wordsOf(text: string): string[] {
  const step = parseShellSteps(text)?.find((item) => typeof item !== "string");
  return step?.words ?? text.split(/\s+/, 3);
}

function fromAction(tool: string, text: string): NormalizedCall {
  const [range, first, last] = /^edit (\d+):(\d+)\s?/.exec(text) ?? [];
  if (range) {
    const added = text.slice(range.length).replace(/^end_of_edit\s*$/m, "");
    return {
      action: tool,
      given: { text: added },
      firstLine: Number(first),
      linesReplaced: Number(last) - Number(first) + 1,
    };
  }
  const words = wordsOf(text);
  if (tool === "edit") return { action: tool, given: { search: words[1], replace: words[2] } };
  if (tool === "insert") return { action: tool, given: { text: words[1] } };
  if (tool === "create") return { action: tool, given: { path: words[1], text: "" } };
  if (!EDITOR.test(tool))
    return { action: tool, given: /^(?:open|filemap)$/.test(tool) ? { path: words[1] } : {} };
  const options = words.flatMap((word, at) =>
    /^--\w+$/.test(word) ? [[word.slice(2), words[at + 1]] as const] : [],
  );
  return { action: words[1] ?? "", given: { ...Object.fromEntries(options), path: words[2] } };
}

/** Some SWE-agent data sets write its actions as Python calls, which reach us as shell text. */
export const PYTHON_CALL =
  /^(create|open|edit|insert|goto|scroll_up|scroll_down|search_dir|search_file|find_file|submit)\((?:\w+=|\)$)/;

/** Others keep them in code blocks, which reach us the same way. */
const FENCED_ACTION =
  /^(?:edit(?= \d+:\d+\n)|(?:create|open)(?= \S+\.\w+(?: \d+)?\s*$)|str_replace_editor(?= ))/;

export const isToolCall = ({ shell, text }: Command): boolean =>
  !shell || PYTHON_CALL.test(text) || FENCED_ACTION.test(text);

function fromPythonCall(action: string, text: string): NormalizedCall {
  const path = /^\w+\((?:path|filename)=["']([^"']+)/.exec(text)?.[1];
  const [, first, last, replacement] =
    /^\w+\(start_line=(\d+), end_line=(\d+), \w+=.([^]*)..$/.exec(text) ?? [];
  return {
    action,
    given: { path, text: replacement ?? "" },
    firstLine: first ? Number(first) : undefined,
    linesReplaced: first ? Number(last) - Number(first) + 1 : 0,
  };
}

export function callOf({ tool, text, shell }: Command): NormalizedCall {
  const called = PYTHON_CALL.exec(text)?.[1];
  if (called) return fromPythonCall(called, text);
  const fenced = shell && FENCED_ACTION.exec(text)?.[0];
  if (fenced) return fromAction(fenced, text);
  const name = tool.toLowerCase();
  const given = jsonArguments(text.slice(tool.length));
  if (!given) return fromAction(name, text);
  return { action: EDITOR.test(name) && typeof given.command === "string" ? given.command : name, given };
}
