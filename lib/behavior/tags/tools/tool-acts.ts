import { z } from "zod";
import { countLines } from "../../../platform/text/clip";
import type { Command } from "../../../trajectory/model/turn";
import type { Act, FileChange } from "../act";
import { LOGS } from "../file-names";
import { patchChanges } from "../patches";
import { codeActs } from "../scripts/code-acts";
import { shellActs } from "../shell/shell-acts";
import type { Workspace } from "../workspace";
import { callOf, type NormalizedCall } from "./calls";
import {
  ADDED,
  EDITS,
  OPENS,
  PATCH,
  PATH,
  REMOVED,
  RUNS_PYTHON,
  SEARCHES,
  SHOWS_FILE,
  SUBMITS,
  WRITES,
  WRITTEN,
} from "./tool-names";

const text = z.string().optional().catch(undefined);
const editsSchema = z.array(z.record(z.string(), z.unknown())).catch([]);

function firstOf(given: NormalizedCall["given"], keys: string): string | undefined {
  return keys
    .split(" ")
    .map((key) => text.parse(given[key]))
    .find((value) => value !== undefined);
}

function modification(path: string, { given, firstLine, linesReplaced }: NormalizedCall): FileChange {
  const edits = editsSchema.parse(given.edits);
  const removed = firstOf(given, REMOVED) ?? edits.map((edit) => firstOf(edit, REMOVED)).join("\n");
  const added = firstOf(given, ADDED) ?? edits.map((edit) => firstOf(edit, ADDED)).join("\n");
  return {
    path,
    how: "modify",
    added,
    removed,
    linesLost: (linesReplaced ?? countLines(removed)) - countLines(added),
    ...(firstLine && linesReplaced && { lines: [firstLine, firstLine + linesReplaced - 1] }),
  };
}

/** A notebook cell mixes Python with shell lines, and in older OpenHands with its editing functions. */
function cellActs(code: string, workspace: Workspace): Act[] {
  const [, magic, target = "", body = ""] = /^\s*%%(bash|sh|writefile) ?(.*)\n([^]*)/.exec(code) ?? [];
  if (magic === "writefile")
    return workspace.apply([{ path: workspace.resolve(target.trim()), how: "write", added: body }], code);
  if (magic) return shellActs(body, workspace);
  const [, skill = "", file = ""] =
    /\b(\w{1,20}_(?:file|dir)\w{0,20}|insert_content_at_line)\(\s{0,20}(?:\w{1,20}=)?["']([^"'\n]{1,200})/.exec(
      code,
    ) ?? [];
  const path = workspace.resolve(file);
  if (/^(?:edit|insert|append|create)_/.test(skill))
    return workspace.apply([{ path, how: skill.startsWith("create") ? "write" : "modify" }], code);
  if (/^(?:open|search|find)_/.test(skill)) return [{ tag: "read", text: code, files: [path] }];
  return [
    ...(code.match(/(?<=^!).*/gm) ?? []).flatMap((line) => shellActs(line, workspace)),
    ...codeActs({ code: code.replace(/^[!%].*/gm, ""), text: code, cwd: workspace.cwd }, workspace),
  ];
}

/** What a call to any tool but the shell did. */
export function toolActs(command: Command, workspace: Workspace): Act[] {
  const call = callOf(command);
  const { action, given } = call;
  const named = firstOf(given, PATH);
  const path = named === undefined ? workspace.openFile : workspace.resolve(named);
  const shown = `${action} ${named ?? path}`.trim();
  if (OPENS.has(action)) workspace.openFile = path;

  if (SUBMITS.has(action)) return [{ tag: "submit", text: action, files: [] }];
  if (RUNS_PYTHON.has(action)) return cellActs(firstOf(given, "code") ?? "", workspace);
  if (action === "bash_session") return shellActs(firstOf(given, "input") ?? "", workspace);
  // A tool named `patch` takes either a whole patch or one replacement.
  const patch = firstOf(given, PATCH);
  if (action === "apply_patch" || (action === "patch" && patch !== undefined)) {
    const changes = patchChanges(patch ?? command.text);
    return workspace.apply(
      changes.map((change) => ({ ...change, path: workspace.resolve(change.path) })),
      action,
    );
  }
  if (EDITS.has(action)) return workspace.apply([modification(path, call)], shown);
  if (WRITES.has(action))
    return workspace.apply([{ path, how: "write", added: firstOf(given, WRITTEN) }], shown);
  if (SHOWS_FILE.has(action)) workspace.saw(path);
  else if (!SEARCHES.has(action)) return [];
  return [
    { tag: LOGS.test(command.text) ? "read-logs" : "read", text: command.text, files: named ? [path] : [] },
  ];
}
