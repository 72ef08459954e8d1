import type { Transcript, Turn } from "../trajectory/turn";

/** All that a rewriter may know. A turn never holds its own result, so nothing here lies in the agent's future. */
export interface TurnContext {
  task: string;
  round: number | null;
  stepLimit: number | null;
  /** The turns just before, oldest first. */
  history: Turn[];
  turn: Turn;
}

const HISTORY_TURNS = 5;

export function contextOf(
  { task, turns }: Pick<Transcript, "task" | "turns">,
  index: number,
  { round, stepLimit }: Pick<TurnContext, "round" | "stepLimit">,
): TurnContext {
  const turn = turns[index - 1];
  if (!turn) throw new RangeError(`There is no turn ${index}.`);
  return {
    task,
    round,
    stepLimit,
    history: turns.slice(Math.max(0, index - 1 - HISTORY_TURNS), index - 1),
    turn,
  };
}
