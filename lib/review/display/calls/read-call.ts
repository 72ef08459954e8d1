import { z } from "zod";
import {
  callOf,
  isToolCall,
  jsonArguments,
  PYTHON_CALL,
  type NormalizedCall,
} from "../../../behavior/tags/tools/calls";
import {
  ADDED,
  EDITS,
  PATCH,
  PATH,
  REMOVED,
  RUNS_PYTHON,
  SEARCHES,
  SHOWS_FILE,
  WRITES,
  WRITTEN,
} from "../../../behavior/tags/tools/tool-names";
import type { Command } from "../../../trajectory/model/turn";
import { replacement, wholeFile, type FileEdit, type Hunk } from "../diffs/file-edit";
import { readPatch } from "../diffs/read-patch";
import { Arguments, type Argument } from "./arguments";
import { stepsOf } from "./split-shell";

export interface Todo {
  text: string;
  status: string;
  /** Its other fields, such as a priority. */
  details: string;
}

export type Action =
  | { kind: "shell"; text: string }
  | { kind: "python"; text: string }
  | { kind: "edit"; files: FileEdit[] }
  | { kind: "view"; path: string; range: string | null }
  | { kind: "search"; pattern: string | null; place: string | null }
  | { kind: "todos"; items: Todo[] }
  | { kind: "other" };

export interface Call {
  /** The tool, or for an editor with several commands, the command. */
  name: string;
  action: Action;
  /** Every argument that `action` does not show. */
  rest: Argument[];
}

type Reader = (call: NormalizedCall, given: Arguments) => Action | undefined;

const text = z.string();
const lineNumber = z.union([
  z.int(),
  z
    .string()
    .regex(/^-?\d{1,9}$/)
    .transform(Number),
]);
const lineRange = z.union([
  z.tuple([lineNumber, lineNumber]),
  z
    .string()
    .regex(/^\[?\d+[, ]+-?\d+\]?$/)
    .transform((range) => (range.match(/-?\d+/g) ?? []).map(Number)),
]);
const records = z.array(z.record(z.string(), z.unknown())).min(1);

/** What a command does, in a form that can be drawn. A call that fits no form keeps all its arguments. */
export function readCall(command: Command): Call {
  const { tool, form } = command;
  if (!isToolCall(command)) {
    const given = new Arguments((form.kind === "call" && jsonArguments(form.arguments)) || {});
    given.take("command cmd keystrokes", z.union([text, z.array(text)]));
    return { name: tool, action: { kind: "shell", text: command.text }, rest: given.rest() };
  }
  const json = command.text.startsWith(tool) && jsonArguments(command.text.slice(tool.length));
  const call = json ? callOf(command) : writtenCall(command);
  if (!call) {
    const isPython = RUNS_PYTHON.has(tool) || PYTHON_CALL.test(command.text);
    return { name: tool, action: { kind: isPython ? "python" : "shell", text: command.text }, rest: [] };
  }
  const isSubcommand = call.action !== tool.toLowerCase();
  const name = isSubcommand ? call.action : tool;
  for (const read of READERS) {
    const given = new Arguments(call.given);
    if (isSubcommand) given.take("command", text);
    const action = read(call, given);
    if (action) return { name, action, rest: given.rest() };
  }
  return json
    ? { name: tool, action: { kind: "other" }, rest: new Arguments(json).rest() }
    : { name: tool, action: { kind: "shell", text: command.text }, rest: [] };
}

/** The arguments of SWE-agent's actions, in order. */
const POSITIONS = new Map(
  Object.entries({
    open: ["path", "line"],
    create: ["path"],
    edit: ["search", "replace", "replace_all"],
    insert: ["text", "line"],
    find_file: ["pattern", "path"],
    search_dir: ["pattern", "path"],
    search_file: ["pattern", "path"],
    str_replace_editor: ["command", "path"],
  }),
);

/** One of SWE-agent's actions, if each of its words has a place. Tagging reads only the words that it needs. */
function writtenCall(command: Command): NormalizedCall | undefined {
  if (PYTHON_CALL.test(command.text)) return undefined;
  if (/^edit \d+:\d+\s/.test(command.text)) return callOf(command);
  const [step, another] = stepsOf(command.text);
  if (!step || another || step.text !== command.text.trim()) return undefined;
  const [tool = "", ...words] = step.words;
  const positions = POSITIONS.get(tool);
  if (!positions || step.outputs.length > 0 || (step.input ?? step.inputFile) !== undefined) return undefined;
  const given = new Map(words.splice(0, positions.length).map((word, at) => [positions[at] ?? "", word]));
  while (words.length > 0) {
    const name = /^--(\w+)$/.exec(words.shift() ?? "")?.[1];
    if (!name || given.has(name)) return undefined;
    given.set(name, words.splice(0, name === "view_range" ? 2 : 1).join(" "));
  }
  return { action: given.get("command") ?? tool, given: Object.fromEntries(given) };
}

const readPatchCall: Reader = ({ action }, given) => {
  const files = /^(?:apply_)?patch$/.test(action) && readPatch(given.take(PATCH, text) ?? "");
  return files ? { kind: "edit", files } : undefined;
};

const readEdit: Reader = (call, given) => {
  if (!EDITS.has(call.action)) return undefined;
  const path = given.take(PATH, text) ?? "";
  const hunks = hunksOf(call, given);
  return hunks && { kind: "edit", files: [{ path, status: "modified", notes: [], hunks }] };
};

function hunksOf({ action, firstLine, linesReplaced }: NormalizedCall, given: Arguments): Hunk[] | undefined {
  const blocks = given.take("diff", text);
  if (blocks !== undefined) return searchBlocks(blocks);
  const edits = given.take("edits", records)?.map((edit) => {
    const own = new Arguments(edit);
    const [before, after] = [own.take(REMOVED, text), own.take(ADDED, text)];
    return before === undefined || after === undefined ? null : replacement(before, after, own.restInWords());
  });
  if (edits) return edits.every((edit) => edit !== null) ? edits : undefined;

  const [before, after] = [given.take(REMOVED, text), given.take(ADDED, text)];
  // With a side missing the tool may well have refused, so no change is drawn.
  if (after === undefined) return undefined;
  if (before !== undefined) return [replacement(before, after)];
  if (firstLine !== undefined && linesReplaced !== undefined) {
    const hunk = replacement("", after, `In place of lines ${firstLine}-${firstLine + linesReplaced - 1}`);
    return [{ ...hunk, start: { before: firstLine, after: firstLine } }];
  }
  if (action !== "insert" && action !== "append") return undefined;
  const line = given.take("insert_line line", lineNumber);
  return [replacement("", after, line === undefined ? "" : `After line ${line}`)];
}

/** Cline's edits. Undefined if any text lies outside a block. */
function searchBlocks(diff: string): Hunk[] | undefined {
  const [opening = "", ...blocks] = diff.split(/^[-<]{3,} SEARCH>?\r?\n/m);
  const hunks = blocks.map((block) => {
    const [pair = "", ...outside] = block.split(/^[+>]{3,} REPLACE>?$/m);
    const [before = "", after, third] = pair.split(/^={3,}\r?\n/m);
    const isWhole = after !== undefined && third === undefined && outside.length === 1;
    return isWhole && outside.join("").trim() === "" ? replacement(before, after) : null;
  });
  return opening.trim() === "" && hunks.length > 0 && hunks.every((hunk) => hunk !== null)
    ? hunks
    : undefined;
}

const readWrite: Reader = ({ action }, given) => {
  if (!WRITES.has(action)) return undefined;
  const [path, content] = [given.take(PATH, text), given.take(WRITTEN, text)];
  if (path === undefined || content === undefined) return undefined;
  return { kind: "edit", files: [wholeFile(path, content, "written")] };
};

const readPython: Reader = ({ action }, given) => {
  const code = RUNS_PYTHON.has(action) ? given.take("code", text) : undefined;
  return code === undefined ? undefined : { kind: "python", text: code };
};

const readView: Reader = ({ action }, given) => {
  const path = SHOWS_FILE.has(action) ? given.take(PATH, text) : undefined;
  return path === undefined ? undefined : { kind: "view", path, range: rangeOf(given) };
};

function rangeOf(given: Arguments): string | null {
  const [first, last] = given.take("view_range", lineRange) ?? [];
  if (first !== undefined) return `${first}-${last === -1 ? "end" : last}`;
  const line = given.take("line", lineNumber);
  if (line !== undefined) return String(line);
  const start = given.take("offset start_line", lineNumber);
  const limit = given.take("limit", lineNumber);
  const end = limit === undefined ? given.take("end_line", lineNumber) : (start ?? 1) + limit - 1;
  return start === undefined && end === undefined ? null : `${start ?? 1}-${end ?? "end"}`;
}

const readSearch: Reader = ({ action }, given) => {
  if (!SEARCHES.has(action)) return undefined;
  const pattern = given.take("pattern regex query search_term file_name", text) ?? null;
  const place = given.take(`${PATH} dir directory`, text) ?? null;
  return pattern === null && place === null ? undefined : { kind: "search", pattern, place };
};

const readTodos: Reader = (_call, given) => {
  const items = given.take("todos plan task_list", records)?.map((item) => {
    const own = new Arguments(item);
    const [said, status] = [own.take("content step title description", text), own.take("status", text)];
    // These only number the item, and say it again in another tense.
    own.take("id", z.unknown());
    own.take("activeForm", text);
    return said === undefined ? null : { text: said, status: status ?? "", details: own.restInWords() };
  });
  return items?.every((item) => item !== null) ? { kind: "todos", items } : undefined;
};

const READERS = [readPatchCall, readEdit, readWrite, readPython, readView, readSearch, readTodos];
