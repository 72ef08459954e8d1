import { isBlind } from "@/lib/review/queue/orders";
import type { Handlers } from "./keys";
import type { Edit } from "./panel/use-edit";
import type { Focus } from "./panel/use-focus";
import { canApprove, giveVerdict, skip, undo } from "./session/changes";
import { rewriteRef, type Session, type Shown } from "./session/session";
import { useUndo } from "./use-undo";

export type DialogName =
  "reject" | "regenerate" | "history" | "comment" | "approveRest" | "bulk" | "search" | "palette" | "help";

interface Screen {
  edit: Edit;
  focus: Focus;
  open: (dialog: DialogName) => void;
  toggleDiffMode: () => void;
  toggleResult: () => void;
}

/** What each key can do, given the queue and the turn. */
export function useHandlers(
  session: Session,
  { at, turn, trajectory, phase, newer }: Shown,
  screen: Screen,
): Handlers {
  const { edit, focus } = screen;
  const { queue } = session;
  const undoLast = useUndo(queue, (last) => undo(session, last));
  if (phase !== "reading") return { undo: undoLast };

  const when = (possible: unknown, handler: () => void) => (possible ? handler : undefined);
  const opens = (dialog: DialogName, possible: unknown = true) => when(possible, () => screen.open(dialog));
  const isNotBlind = !isBlind(queue);
  // In a blind queue, the turns around the chosen one are read-only.
  const canJudge =
    turn &&
    turn.status !== "idle" &&
    !edit.draft &&
    (isNotBlind || session.upcoming.isWaiting(rewriteRef(turn)));
  const canUseDialogs = isNotBlind && !edit.draft;
  const step = (by: number) => () => session.goTo({ ...at, turnIndex: at.turnIndex + by });
  const { next, previous, turnCount = 0 } = trajectory ?? {};

  return {
    approve:
      canJudge && canApprove(turn) ? () => giveVerdict(session, turn, { decision: "approve" }) : undefined,
    reject: opens("reject", !!canJudge),
    edit: when(canJudge && queue.order !== "second", edit.start),
    save: when(edit.draft, edit.save),
    skip: when(!edit.draft, () => skip(session)),
    undo: when(!edit.draft, undoLast),
    comment: opens("comment", !!turn && canUseDialogs),
    regenerate: opens("regenerate", !!canJudge && canUseDialogs),
    history: opens("history", !!turn && canUseDialogs),
    newer: when(newer && !edit.draft, () => session.showNewer()),
    approveRest: opens("approveRest", !!turn && canUseDialogs && queue.order !== "disputed"),
    bulk: opens("bulk", canUseDialogs),
    nextTurn: when(at.turnIndex < turnCount, step(1)),
    previousTurn: when(at.turnIndex > 1, step(-1)),
    nextTrajectory: next ? () => session.goTo(next) : undefined,
    previousTrajectory: previous ? () => session.goTo(previous) : undefined,
    nextFinding: when(focus.stepFinding, () => focus.stepFinding?.(1)),
    previousFinding: when(focus.stepFinding, () => focus.stepFinding?.(-1)),
    evidence: focus.stepEvidence,
    unfold: focus.toggleUnfolded,
    diffMode: screen.toggleDiffMode,
    result: screen.toggleResult,
    search: opens("search"),
    palette: opens("palette"),
    help: opens("help"),
  };
}
