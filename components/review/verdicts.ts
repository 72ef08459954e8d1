import { toast } from "sonner";
import { recordVerdictAction, restoreVersionAction, retractVerdictAction } from "@/app/review/actions";
import type { RejectReason } from "@/lib/review/reject-reasons";
import type { TurnView } from "@/lib/review/turn-view";
import { queueSave } from "./save-queue";
import { forgetUndo, undoStack, type Undo } from "./undo-stack";
import type { Position } from "./use-position";
import type { Turns } from "./use-turns";

export type Decision = { decision: "approve" } | { decision: "reject"; reason: RejectReason; note?: string };

export function canApprove({ rewrite }: TurnView): boolean {
  return rewrite !== null && !rewrite.findings.some(({ severity }) => severity === "error");
}

/** Passes a verdict on the text that is on screen, which may be an edit that is still being saved. */
export async function giveVerdict(
  turns: Turns,
  turn: TurnView,
  decision: Decision,
  editing?: Promise<TurnView | null>,
): Promise<void> {
  const { trajectoryId, turnIndex } = turn;
  const request = { trajectoryId, turnIndex, requestId: crypto.randomUUID() };
  let version = turn.rewrite?.version ?? null;
  const undo: Undo = { trajectoryId, turnIndex, before: turn, send: () => retractVerdictAction(request) };
  undoStack.push(undo);

  const status = version === null ? turn.status : decision.decision === "approve" ? "approved" : "rejected";
  const saved = await turns.change({ ...turn, status }, async () => {
    const judged = await (editing ?? turn);
    if (!judged)
      return {
        ok: false,
        error: `The edit of turn ${turnIndex} was refused, so it has no verdict. Its draft is still there.`,
      };
    undo.before = judged;
    version = judged.rewrite?.version ?? null;
    return recordVerdictAction({ ...request, version, ...decision });
  });
  if (!saved) return forgetUndo(undo);
  if ((saved.rewrite?.version ?? null) !== version) {
    toast.warning(
      `Turn ${turnIndex} got another rewrite while you were reading. Your verdict is kept for the one that you saw.`,
    );
  }
}

/** Takes back the last verdict or edit, and goes to its turn. */
export function undoLast(trajectoryId: string, turns: Turns, position: Position): void {
  const undo = undoStack.pop();
  if (!undo) return void toast("There is nothing to undo.");
  if (undo.trajectoryId === trajectoryId) {
    void turns.change({ ...undo.before }, undo.send);
    return position.goToTurn(undo.turnIndex);
  }
  void undoElsewhere(undo);
  position.leaveFor(undo.trajectoryId, undo.turnIndex);
}

/** For a turn that is not on screen. */
export async function undoElsewhere({ send }: Undo): Promise<void> {
  const result = await queueSave(send);
  if (!result.ok) toast.error(`Not undone. ${result.error}`);
}

/** Makes an earlier version current again, with the verdicts that it had. */
export function restore(turns: Turns, turn: TurnView, version: number): void {
  const ref = { trajectoryId: turn.trajectoryId, turnIndex: turn.turnIndex };
  const replaces = turn.rewrite?.version ?? null;
  undoStack.push({
    ...ref,
    before: turn,
    send: () => restoreVersionAction({ ...ref, replaces: version, version: replaces }),
  });
  void turns.change({ ...turn }, () => restoreVersionAction({ ...ref, replaces, version }));
}

export function withdrawVerdict(turns: Turns, turn: TurnView, requestId: string): void {
  const { trajectoryId, turnIndex } = turn;
  void turns.change({ ...turn }, () => retractVerdictAction({ trajectoryId, turnIndex, requestId }));
}
