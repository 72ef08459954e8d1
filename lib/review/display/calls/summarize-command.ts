import path from "node:path/posix";
import type { Command } from "../../../trajectory/model/turn";
import { countChanges, splitLines, type FileEdit } from "../diffs/file-edit";
import { readPatch } from "../diffs/read-patch";
import { readCall, type Call } from "./read-call";

const MAX_LENGTH = 120;
const PREPARATION =
  /^(?:\s*#.*\n|\s*(?:cd|source|\.|conda activate|set) +(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|]+)(?: [\w-]+)? *(?:&&|;|\n))+\s*(?=\S)/;
const HEREDOC = /<<-? ?(["']?)(\w+)\1/;
const WRITES_TO = /^cat\b[^>|;&]*(>>?) *(\S+)|^tee (-a )?(\S+)/;
const INLINE_CODE = /^(python[\d.]*|node) (?:-[ce] ["']\s*$|(?:- ?)?<<)/;
const SAYS_LITTLE = /^\s*(?:$|import |from \S+ import |#!|["']{3}\s*$|sys\.path)/;

/** One short line for an outline, such as `pytest -x`, `parser.py +3 −1` or `view models.py:10-80`. */
export function summarizeCommand(command: Command): string {
  const line = summarize(readCall(command)).slice(0, 1000).replace(/\s+/g, " ").trim();
  return (line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH - 1)}…` : line).toWellFormed();
}

function summarize({ name, action, rest }: Call): string {
  switch (action.kind) {
    case "shell":
      return summarizeShell(action.text) || name;
    case "python":
      return `python: ${gist(splitLines(action.text))}`;
    case "edit":
      return action.files.map(summarizeEdit).join(", ");
    case "view":
      return `view ${fileName(action.path)}${action.range ? `:${action.range}` : ""}`;
    case "search": {
      const place = action.place && `${action.pattern ? "in " : ""}${fileName(action.place)}`;
      return `${name.toLowerCase()} ${action.pattern ?? ""} ${place ?? ""}`;
    }
    case "todos": {
      const done = action.items.filter(({ status }) => status === "completed" || status === "done");
      return `to-do list, ${done.length} of ${action.items.length} done`;
    }
    case "other":
      return [name, ...rest.slice(0, 2).map(({ value }) => value)].join(" ");
  }
}

const fileName = (file: string): string => path.basename(file) || file;

const gist = (code: string[]): string => code.find((line) => !SAYS_LITTLE.test(line)) ?? code[0] ?? "";

function summarizeEdit({ path: file, status, hunks }: FileEdit): string {
  const { added, removed } = countChanges(hunks);
  const verb = { written: "write", appended: "append", added: "add", deleted: "delete", modified: "" }[
    status
  ];
  return [verb, fileName(file) || "edit", added && `+${added}`, removed && `−${removed}`]
    .filter(Boolean)
    .join(" ");
}

/** Patterns stand in for the parser, since an outline has thousands of commands and parsing them all is slow. */
function summarizeShell(text: string): string {
  const joined = text.replace(/^[^<]{0,1000}/, (start) => start.replaceAll("\\\n", " "));
  const skipped = PREPARATION.exec(joined.slice(0, 1000))?.[0].length ?? 0;
  const [opening = "", ...below] = splitLines(joined.slice(skipped).trim());
  const first = opening.slice(0, 1000);
  const [heredoc, , delimiter] = HEREDOC.exec(first) ?? [];
  const end = below.findIndex((line) => line.trim() === delimiter);
  const body = end < 0 ? below : below.slice(0, end);
  const after = end < 0 ? "" : (below.slice(end + 1).find((line) => line.trim() !== "") ?? "");
  const andThen = after && `; ${after}`;

  const interpreter = INLINE_CODE.exec(first)?.[1];
  if (interpreter) return `${interpreter}: ${gist(body)}${andThen}`;
  if (!heredoc) return [first, ...below.slice(0, 20).filter((line) => line.trim() !== "")].join(" ⏎ ");
  const [writes, redirect, target, appends, teed] = WRITES_TO.exec(first.replace(heredoc, "")) ?? [];
  if (writes) {
    const file = fileName((target ?? teed ?? "").replace(/["';]/g, ""));
    const chained = /&&.*/.exec(first)?.[0] ?? "";
    const verb = redirect === ">>" || appends ? "append" : "write";
    return `${verb} ${file} +${body.length}${chained && ` ${chained}`}${andThen}`;
  }
  const files = /^(?:apply_?patch|git apply|patch)\b/.test(first) && readPatch(body.join("\n"));
  return files ? files.map(summarizeEdit).join(", ") + andThen : `${first} …`;
}
