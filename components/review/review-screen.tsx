"use client";

import dynamic from "next/dynamic";
import { useState } from "react";
import { toast } from "sonner";
import type { Neighbours, RailTurn } from "@/lib/review/review-queue";
import type { TurnView } from "@/lib/review/turn-view";
import type { Selection } from "@/lib/trajectory/selection";
import type { TrajectoryRow } from "@/lib/trajectory/trajectory-row";
import { HelpSheet } from "./help-sheet";
import { useKeys, type Handlers } from "./keys";
import { RejectDialog } from "./reject-dialog";
import { ReviewHeader } from "./review-header";
import { TurnPanel } from "./turn-panel";
import { TurnRail } from "./turn-rail";
import { useDiffMode } from "./use-diff-mode";
import { useEdit } from "./use-edit";
import { useFocus } from "./use-focus";
import { usePosition } from "./use-position";
import { useTurns } from "./use-turns";
import { VerdictBar } from "./verdict-bar";
import { canApprove, giveVerdict, restore, undoLast, withdrawVerdict, type Decision } from "./verdicts";

// Loaded when first opened, to keep the screen itself light.
const RegenerateDialog = dynamic(async () => (await import("./regenerate-dialog")).RegenerateDialog);
const HistoryDialog = dynamic(async () => (await import("./history-dialog")).HistoryDialog);

interface Props {
  selection: Selection;
  trajectory: TrajectoryRow;
  rail: RailTurn[];
  neighbours: Neighbours;
  first: TurnView;
  pendingElsewhere: number;
}

export function ReviewScreen({ selection, trajectory, rail, neighbours, first, pendingElsewhere }: Props) {
  const position = usePosition(selection, first);
  const { turnIndex, goToTurn, leaveFor } = position;
  const turns = useTurns(first, rail, turnIndex);
  const edit = useEdit(turns);
  const [diffMode, toggleDiffMode] = useDiffMode();
  const [dialog, setDialog] = useState<"reject" | "regenerate" | "history" | "help" | null>(null);
  const [resultShownFor, setResultShownFor] = useState<number | null>(null);
  const turn = turns.current;
  const focus = useFocus(turn);
  const pending = turns.rail.filter(({ status }) => status === "pending").map((one) => one.turnIndex);

  function moveOn(judged: boolean): void {
    const later = pending.find((index) => index > turnIndex);
    const skipped = pending.find((index) => index < turnIndex);
    if (later) goToTurn(later);
    else if (neighbours.nextPending) leaveFor(neighbours.nextPending);
    else if (skipped) goToTurn(skipped);
    else if (judged || pending.length === 0) leaveFor(null);
    else toast("This is the last pending turn.");
  }

  function decide(decision: Decision): void {
    setDialog(null);
    if (turn) void giveVerdict(turns, turn, decision, edit.draft?.saving);
    moveOn(true);
  }

  const when = (possible: unknown, handler: () => void) => (possible ? handler : undefined);
  const judgeable = turn && turn.status !== "idle" && !edit.draft;
  const handlers: Handlers = position.leaving
    ? {}
    : {
        approve: when(edit.draft?.saving ?? (judgeable && canApprove(turn)), () =>
          decide({ decision: "approve" }),
        ),
        reject: when(judgeable, () => setDialog("reject")),
        edit: when(judgeable, edit.start),
        save: when(edit.draft && !edit.draft.saving, edit.save),
        regenerate: when(judgeable, () => setDialog("regenerate")),
        history: when(judgeable && turn.rewrite, () => setDialog("history")),
        skip: when(!edit.draft, () => moveOn(false)),
        undo: when(!edit.draft, () => undoLast(trajectory.id, turns, position)),
        nextTurn: when(turnIndex < rail.length, () => goToTurn(turnIndex + 1)),
        previousTurn: when(turnIndex > 1, () => goToTurn(turnIndex - 1)),
        nextTrajectory: when(neighbours.next, () => leaveFor(neighbours.next)),
        previousTrajectory: when(neighbours.previous, () => leaveFor(neighbours.previous)),
        nextFinding: when(focus.stepFinding, () => focus.stepFinding?.(1)),
        previousFinding: when(focus.stepFinding, () => focus.stepFinding?.(-1)),
        evidence: focus.stepEvidence,
        diffMode: toggleDiffMode,
        result: () => setResultShownFor(resultShownFor === turnIndex ? null : turnIndex),
        help: () => setDialog("help"),
      };
  useKeys(dialog ? {} : handlers);

  return (
    <div className="grid h-[calc(100dvh-3rem)] grid-cols-[auto_minmax(0,1fr)] grid-rows-[auto_minmax(0,1fr)_auto]">
      <ReviewHeader
        trajectory={trajectory}
        turnIndex={turnIndex}
        pending={pending.length + pendingElsewhere}
        handlers={handlers}
      />
      <TurnRail rail={turns.rail} current={turnIndex} onChoose={goToTurn} />
      <div key={turnIndex} className="overflow-y-auto p-3">
        {turn ? (
          <TurnPanel
            {...{ turn, edit, focus, diffMode, handlers }}
            resultShown={resultShownFor === turnIndex}
            onWithdraw={(requestId) => withdrawVerdict(turns, turn, requestId)}
          />
        ) : (
          <p role="status" className="py-24 text-center text-muted">
            Loading turn {turnIndex}…
          </p>
        )}
      </div>
      <VerdictBar {...{ turn, edit, focus, handlers }} />
      {dialog === "reject" && turn && (
        <RejectDialog hasRewrite={turn.rewrite !== null} onReject={decide} onClose={() => setDialog(null)} />
      )}
      {dialog === "regenerate" && turn && (
        <RegenerateDialog
          turn={turn}
          onClose={() => setDialog(null)}
          onDone={(view) => {
            turns.show(view);
          }}
        />
      )}
      {dialog === "history" && turn && (
        <HistoryDialog
          turn={turn}
          onClose={() => setDialog(null)}
          onRestore={({ version }) => {
            restore(turns, turn, version);
            setDialog(null);
          }}
        />
      )}
      {dialog === "help" && <HelpSheet onClose={() => setDialog(null)} />}
    </div>
  );
}
