import type { TurnView } from "@/lib/review/turn-view";
import { StatusBadge } from "../turn/status";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { KeyButton } from "./key-button";
import type { Handlers, KeyName } from "./keys";
import { Findings } from "./panel/findings";
import { useDraftFindings } from "./panel/use-draft-findings";
import type { Edit } from "./panel/use-edit";
import type { Focus } from "./panel/use-focus";
import { useOutbox } from "./session/browser-outbox";

interface Props {
  turn: TurnView | undefined;
  edit: Edit;
  focus: Focus;
  handlers: Handlers;
  isBlind: boolean;
}

const BUTTONS: { name: KeyName; label: string; tone?: "quiet"; isHiddenWhenBlind?: true }[] = [
  { name: "undo", label: "Undo", tone: "quiet" },
  { name: "comment", label: "Comment", tone: "quiet", isHiddenWhenBlind: true },
  { name: "history", label: "History", tone: "quiet", isHiddenWhenBlind: true },
  { name: "regenerate", label: "Regenerate", tone: "quiet", isHiddenWhenBlind: true },
  { name: "skip", label: "Skip" },
  { name: "edit", label: "Edit" },
];

export function VerdictBar({ turn, edit, focus, handlers, isBlind }: Props) {
  const { state, count } = useOutbox();
  const findings =
    useDraftFindings(turn, isBlind ? undefined : edit.draft?.text) ?? turn?.rewrite?.findings ?? [];
  return (
    <section
      aria-label="Verdict"
      className="flex min-h-14 flex-wrap items-center gap-x-3 gap-y-2 border-t bg-surface px-3 py-2"
    >
      {findings.length > 0 && (
        <div className="flex w-full items-start gap-2">
          <div className="max-h-28 flex-1 overflow-y-auto px-1.5">
            <Findings
              findings={findings}
              chosen={focus.finding}
              onChoose={edit.draft ? undefined : focus.choose}
            />
          </div>
          {!edit.draft && (
            <KeyButton name="nextFinding" handlers={handlers} tone="quiet" className="h-6! text-xs">
              Show
            </KeyButton>
          )}
        </div>
      )}
      {turn && <span className="font-medium tabular-nums">Turn {turn.turnIndex}</span>}
      {turn && !isBlind && <StatusBadge turn={turn} />}
      <span role="status" className="ml-auto text-xs text-muted">
        {state === "retrying" ? (
          <Badge tone="bad">Not saved yet: {count}. Retrying…</Badge>
        ) : (
          { idle: "", saving: "Saving…", saved: "Saved" }[state]
        )}
      </span>
      <div className="ml-auto flex flex-wrap justify-end gap-x-1.5 gap-y-2 max-lg:[&_:has(>kbd)]:hidden">
        {edit.draft ? (
          <>
            <Button onClick={edit.cancel}>Cancel</Button>
            <KeyButton name="save" handlers={handlers} tone="primary">
              {isBlind ? "Save, as a defect" : "Save"}
            </KeyButton>
          </>
        ) : (
          <>
            {BUTTONS.filter(({ isHiddenWhenBlind }) => !(isBlind && isHiddenWhenBlind)).map(
              ({ name, label, tone }) => (
                <KeyButton key={name} {...{ name, handlers, tone }}>
                  {label}
                </KeyButton>
              ),
            )}
            {/* These two wrap as one. */}
            <div className="flex gap-x-1.5">
              <KeyButton name="reject" handlers={handlers}>
                Reject
              </KeyButton>
              <KeyButton name="approve" handlers={handlers} tone="good">
                Approve
              </KeyButton>
            </div>
          </>
        )}
      </div>
    </section>
  );
}
