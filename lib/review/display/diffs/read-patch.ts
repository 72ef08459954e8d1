import { splitLines, type FileEdit, type Hunk } from "./file-edit";

const CODEX_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)/;
const CODEX_STATUS: Record<string, FileEdit["status"]> = { Add: "added", Delete: "deleted" };
const RANGES = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const SAYS_NOTHING =
  /^(?:\*\*\* (?:Begin Patch|End Patch|End of File)|index [\da-f]+\.\.[\da-f]+(?: \d+)?|(?:new|deleted) file mode 100644|similarity index \d+%|)\s*$/;

/**
 * Reads a unified diff, or the format of Codex's `apply_patch`. Null if the text names no file. Agents miscount their
 * hunks and scaffolds cut patches short, which strict parsers refuse, so a line that fits nowhere is kept as a note.
 */
export function readPatch(patch: string): FileEdit[] | null {
  const lines = splitLines(patch);
  const files: FileEdit[] = [];
  const preamble: string[] = [];
  let hunk: Hunk | undefined;
  // While a hunk is owed lines, `--- a` is a removed line and not the next file.
  let owed = 0;
  let awaitsNames = false;

  const open = (path: string, status: FileEdit["status"] = "modified"): FileEdit => {
    const file = { path, status, notes: preamble.splice(0), hunks: [] };
    files.push(file);
    [hunk, owed, awaitsNames] = [undefined, 0, false];
    return file;
  };

  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", afterNext = ""] = lines.slice(at, at + 3);
    const file = files.at(-1);
    const codex = CODEX_FILE.exec(line);
    if (codex) {
      const opened = open(codex[2]?.trim() ?? "", CODEX_STATUS[codex[1] ?? ""]);
      const start = opened.status === "added" ? { before: 0, after: 1 } : undefined;
      opened.hunks.push((hunk = { heading: "", start, lines: [] }));
      owed = Infinity;
    } else if (line.startsWith("diff --git ")) {
      open(pathInGitHeader(line));
      awaitsNames = true;
    } else if (
      line.startsWith("--- ") &&
      next.startsWith("+++ ") &&
      (owed <= 2 ? owed <= 0 : RANGES.test(afterNext))
    ) {
      const [before, after] = [pathIn(line), pathIn(next)];
      const named = awaitsNames && file ? file : open("");
      named.path = after ?? before ?? "";
      named.status = before === null ? "added" : after === null ? "deleted" : named.status;
      if (before && after && before !== after && !awaitsNames) named.notes.push(`Compared with ${before}`);
      awaitsNames = false;
      at++;
    } else if (file && line.startsWith("@@")) {
      const [ranges, before, removed = 1, after, added = 1] = RANGES.exec(line) ?? [];
      const start = ranges ? { before: Number(before), after: Number(after) } : undefined;
      file.hunks.push((hunk = { heading: line.slice(ranges?.length ?? 2).trim(), start, lines: [] }));
      if (ranges) owed = Number(removed) + Number(added);
      awaitsNames = false;
    } else if (hunk && (/^[-+ ]/.test(line) || (line === "" && owed > 0))) {
      const sign = line.startsWith("+") ? "+" : line.startsWith("-") ? "-" : " ";
      hunk.lines.push({ sign, text: line.slice(1) });
      owed -= sign === " " ? 2 : 1;
    } else {
      if (file && /^(?:new|deleted) file mode /.test(line))
        file.status = line.startsWith("new") ? "added" : "deleted";
      if (line.startsWith("*** End Patch")) hunk = undefined;
      if (!SAYS_NOTHING.test(line)) (file?.notes ?? preamble).push(line.replace(/^(?:\*\*\*|\\) /, ""));
    }
  }
  for (const file of files) file.hunks = file.hunks.filter((one) => one.lines.length > 0 || one.heading);
  return files.length > 0 ? files : null;
}

/** Null for the missing side of a file that was added or deleted. */
function pathIn(header: string): string | null {
  const path = unquoted(header.slice("--- ".length).split("\t")[0]?.trim() ?? "");
  return path === "/dev/null" ? null : path.replace(/^[ab]\//, "");
}

function pathInGitHeader(header: string): string {
  const second = Math.max(header.lastIndexOf(" b/"), header.lastIndexOf(' "b/'));
  return unquoted(header.slice((second < 0 ? header.lastIndexOf(" ") : second) + 1)).replace(/^b\//, "");
}

/** Git quotes a name that is not ASCII, and writes its bytes in octal. */
function unquoted(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  return name.slice(1, -1).replace(/(?:\\[0-3][0-7]{2})+|\\(["\\])/g, (escapes, quoted?: string) => {
    const bytes = escapes.split("\\").slice(1);
    return quoted ?? new TextDecoder().decode(Uint8Array.from(bytes, (byte) => parseInt(byte, 8)));
  });
}
