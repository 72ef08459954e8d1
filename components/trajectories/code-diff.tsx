import { readPatch } from "@/lib/review/display/diffs/read-patch";
import { viewPatch } from "@/lib/review/display/patch/patch-view";
import { PatchFiles } from "../turn/code/patch";
import { Fold } from "../turn/fold";
import { visible } from "../turn/terminal-text";

/** A server component, since the diff is highlighted there. */
export async function CodeDiff({ diff }: { diff: string | null }) {
  if (!diff)
    return (
      <p className="px-3 py-2 text-xs text-muted">
        {diff === null ? "No code diff was imported." : "The code did not change."}
      </p>
    );
  const files = readPatch(diff);
  return (
    <Fold height="max-h-72" label="Unfold the code diff">
      {files ? (
        <PatchFiles patch={await viewPatch(files)} />
      ) : (
        <p className="px-3 py-2 font-mono text-xs verbatim">{visible(diff)}</p>
      )}
    </Fold>
  );
}
