import type { TurnView } from "@/lib/review/turn-view";
import type { TurnRef } from "@/lib/trajectory/status";
import type { ActionResult } from "../ui/use-action";

export interface Undo extends TurnRef {
  /** The turn as it was, to show at once. */
  before: TurnView;
  send: () => Promise<ActionResult<TurnView>>;
}

/** This tab's verdicts and edits, latest last. It outlives the screen, so that undo reaches into earlier trajectories. */
export const undoStack: Undo[] = [];

export function forgetUndo(undo: Undo): void {
  if (undoStack.includes(undo)) undoStack.splice(undoStack.indexOf(undo), 1);
}
