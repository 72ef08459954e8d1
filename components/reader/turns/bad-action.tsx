import { Ban } from "lucide-react";
import { use } from "react";
import { markBadActionAction, withdrawVerdictAction } from "@/app/trajectories/actions";
import type { PlainTurnView } from "@/lib/review/turn-view";
import { turnRef } from "@/lib/trajectory/model/status";
import { useAction } from "../../helpers/use-action";
import { Button } from "../../ui/button";
import { keyHint, useKeys } from "../keys";
import { ReadingContext } from "../use-list-item";

interface Props {
  turn: PlainTurnView;
  isCurrent: boolean;
  isAnswer: boolean;
}

/** Any rejection of a closing answer faults the turn itself, since it has no rewrite. */
const faultsIn = ({ verdicts, status }: PlainTurnView) =>
  verdicts.filter(({ reason }) => reason === "bad-action" || status === "idle");

/** Marks a turn so that no dataset trains on it, or withdraws one's own mark. */
export function BadActionButton({ turn, isCurrent, isAnswer }: Props) {
  const { reviewer } = use(ReadingContext);
  const { busy, error, run } = useAction();
  // Withdrawing a bulk verdict would take it back from every other turn too.
  const own = faultsIn(turn).findLast((verdict) => verdict.reviewer === reviewer && verdict.scope === "turn");
  const canChange =
    reviewer !== null && (turn.status !== "idle" || isAnswer) && (own !== undefined || !turn.badAction);

  function toggle(): void {
    if (busy) return;
    run<unknown>(() =>
      own
        ? withdrawVerdictAction(own.requestId)
        : markBadActionAction({ ...turnRef(turn), version: turn.rewrite?.version ?? null }),
    );
  }
  useKeys({ badAction: isCurrent && canChange ? toggle : undefined });

  if (!canChange) return null;
  return (
    <>
      {error && (
        <span role="alert" className="text-bad">
          {error}
        </span>
      )}
      <Button
        tone="quiet"
        className="h-6! px-1.5! font-normal!"
        disabled={busy}
        {...keyHint("badAction")}
        onClick={toggle}
      >
        {own ? "Undo" : isAnswer ? "Reject the answer" : "Mark as bad action"}
      </Button>
    </>
  );
}

export function BadActionNotice({ turn, isAnswer }: Omit<Props, "isCurrent">) {
  if (!turn.badAction) {
    return (
      isAnswer && (
        <p className="px-3 py-2 text-xs text-muted">
          Datasets of whole trajectories train on this answer as it is, so that the student learns to stop.
        </p>
      )
    );
  }
  const faults = faultsIn(turn);
  const who = [...new Set(faults.map(({ reviewer }) => reviewer))].join(" and ");
  return (
    <p className="flex gap-1.5 bg-bad-soft px-3 py-2 text-xs wrap-anywhere text-bad">
      <Ban className="mt-px size-3.5 shrink-0" />
      {who} {isAnswer ? "rejected this answer" : "marked this as a bad action"}, so no new dataset trains on
      it. {faults.map(({ note }) => note).join(" ")}
    </p>
  );
}
