import { Allowance } from "../allowance";
import { countChanges, type FileEdit } from "../diffs/file-edit";
import { viewFile, type FileView } from "../diffs/file-view";

export interface TouchedFile extends FileEdit {
  /** The turns that changed it. */
  turns?: number[];
}

export interface PatchView {
  files: (FileView & { turns: number[] })[];
  /** These three count the files that are left out too. */
  fileCount: number;
  added: number;
  removed: number;
}

const MAX_FILES = 200;
// In characters. One generated file must not use up what the others need.
const MAX_SHOWN = 400_000;
const MAX_SHOWN_OF_FILE = 100_000;
const MAX_COLORED = 80_000;

export async function viewPatch(edits: TouchedFile[]): Promise<PatchView> {
  const allowance = new Allowance(MAX_COLORED, MAX_SHOWN);
  const files: PatchView["files"] = [];
  for (const { turns = [], ...edit } of edits.slice(0, MAX_FILES))
    files.push({ ...(await viewFile(edit, allowance.share(MAX_SHOWN_OF_FILE))), turns });
  return { files, fileCount: edits.length, ...countChanges(edits.flatMap(({ hunks }) => hunks)) };
}
