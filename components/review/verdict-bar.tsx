import type { TurnView } from "@/lib/review/turn-view";
import { StatusBadge } from "../turn/status";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Findings } from "./findings";
import { KeyButton } from "./key-button";
import type { Handlers } from "./keys";
import { useSaveState } from "./save-queue";
import { useDraftFindings } from "./use-draft-findings";
import type { Edit } from "./use-edit";
import type { Focus } from "./use-focus";

export function VerdictBar({
  turn,
  edit,
  focus,
  handlers,
}: {
  focus: Focus;
  turn: TurnView | undefined;
  edit: Edit;
  handlers: Handlers;
}) {
  const saveState = useSaveState();
  const findings = useDraftFindings(turn, edit.draft?.text) ?? turn?.rewrite?.findings ?? [];
  return (
    <section
      aria-label="Verdict"
      className="flex min-h-14 flex-wrap items-center gap-x-3 gap-y-2 border-t bg-surface px-3 py-2"
    >
      <div className="max-h-28 w-full overflow-y-auto px-1.5 empty:hidden">
        <Findings
          findings={findings}
          chosen={focus.finding}
          onChoose={edit.draft ? undefined : focus.choose}
        />
      </div>
      {turn && (
        <>
          <span className="font-medium tabular-nums">Turn {turn.turnIndex}</span> <StatusBadge turn={turn} />
        </>
      )}
      <span role="status" className="ml-auto text-xs text-muted">
        {saveState === "retrying" ? (
          <Badge tone="bad">Not saved yet: Filmroom is not answering. Retrying…</Badge>
        ) : (
          { untouched: "", saving: "Saving…", saved: "Saved" }[saveState]
        )}
      </span>
      <div className="flex flex-wrap gap-2">
        {edit.draft ? (
          <>
            <Button disabled={!edit.cancel} onClick={edit.cancel}>
              Cancel
            </Button>
            <KeyButton name="save" handlers={handlers} tone="primary">
              Save
            </KeyButton>
          </>
        ) : (
          <>
            <KeyButton name="undo" handlers={handlers} tone="quiet">
              Undo
            </KeyButton>
            <KeyButton name="history" handlers={handlers} tone="quiet">
              Versions
            </KeyButton>
            <KeyButton name="regenerate" handlers={handlers} tone="quiet">
              Regenerate
            </KeyButton>
            <KeyButton name="skip" handlers={handlers}>
              Skip
            </KeyButton>
            <KeyButton name="edit" handlers={handlers}>
              Edit
            </KeyButton>
            <KeyButton name="reject" handlers={handlers}>
              Reject
            </KeyButton>
            <KeyButton name="approve" handlers={handlers} tone="good">
              Approve
            </KeyButton>
          </>
        )}
      </div>
    </section>
  );
}
