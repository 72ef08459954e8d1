import path from "node:path/posix";
import { traceCommands } from "../../../behavior/analyze-transcript";
import type { Profile } from "../../../behavior/profile";
import { wasRejected, type Run } from "../../../behavior/suspect/step";
import type { Act, FileChange } from "../../../behavior/tags/act";
import { Workspace } from "../../../behavior/tags/workspace";
import type { Command } from "../../../trajectory/model/turn";
import { readCall } from "../calls/read-call";
import { wholeFile, type FileEdit, type Hunk } from "../diffs/file-edit";
import { readPatch } from "../diffs/read-patch";

export interface Edit {
  turn: number;
  command: Command;
  act: Act;
  change: FileChange;
  /** The tool or the shell refused it, so it changed nothing. */
  rejected: boolean;
}

/** Each file that the run's commands changed, by its path from the project's root. */
export function editsByFile(run: Run, profile: Profile): Map<string, Edit[]> {
  const files = new Map<string, Edit[]>();
  for (const { turn, done } of traceCommands(run, new Workspace(profile, run)))
    for (const one of done)
      for (const act of one.acts)
        for (const change of act.touched ?? []) {
          if (!files.has(change.path)) files.set(change.path, []);
          files
            .get(change.path)
            ?.push({ turn: turn.index, command: one.command, act, change, rejected: wasRejected(one) });
        }
  return files;
}

export const turnsOf = (edits: Edit[]): number[] => [
  ...new Set(edits.filter(({ rejected }) => !rejected).map(({ turn }) => turn)),
];

/** A file's edits one after another, each under its turn. */
export function historyOf(file: string, edits: Edit[]): FileEdit {
  const hunks = edits.flatMap((edit) => {
    const [first = { heading: "", lines: [] }, ...others] = hunksOf(edit);
    return [{ ...first, turn: edit.turn }, ...others];
  });
  const last = edits.findLast(({ rejected }) => !rejected);
  return { path: file, status: last?.change.how === "remove" ? "deleted" : "modified", notes: [], hunks };
}

function hunksOf({ command, act, change, rejected }: Edit): Hunk[] {
  if (rejected) return [{ heading: "Failed, and changed nothing", lines: [] }];
  const { path: file, how, added, by } = change;
  if (added !== undefined && (how === "write" || how === "append") && !by) {
    const { hunks } = wholeFile(file, added, how === "write" ? "written" : "appended");
    return hunks.map((hunk) => ({ ...hunk, heading: how === "write" ? "Wrote the whole file" : "Appended" }));
  }
  const { action } = readCall(command);
  const drawn = action.kind === "edit" ? action.files : by?.kind === "patch" ? readPatch(by.text) : null;
  const own = drawn?.find((one) => drawn.length === 1 || isSameFile(path.normalize(one.path), file));
  return own?.hunks.length ? own.hunks : [{ heading: act.text.trim().split("\n", 1)[0] ?? "", lines: [] }];
}

/** Either path may start from a folder above the other's. */
export const isSameFile = (one: string, other: string): boolean =>
  one === other || one.endsWith(`/${other}`) || other.endsWith(`/${one}`);
