import type { Checkable } from "../checks/load-checkable";
import { maskSecrets } from "../trajectory/secrets";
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

export function contextOf(
  { task, turns }: Pick<Transcript, "task" | "turns">,
  index: number,
  { round, stepLimit }: Pick<TurnContext, "round" | "stepLimit">,
  historyTurns = 1,
): TurnContext {
  const turn = turns[index - 1];
  if (!turn) throw new RangeError(`There is no turn ${index}.`);
  return {
    task,
    round,
    stepLimit,
    history: turns.slice(Math.max(0, index - 1 - historyTurns), index - 1),
    turn,
  };
}

/** Masks a trajectory once, for the contexts of any of its turns. */
export function contextsOf({ row, transcript }: Checkable, keepSecrets = false) {
  // Before anything is clipped or quoted, which could leave part of a secret that no longer matches.
  const mask = (text: string): string => maskSecrets(text, keepSecrets ? [] : transcript.secrets).masked;
  const masked = keepSecrets ? transcript : maskSecrets(transcript, transcript.secrets).masked;
  return {
    mask,
    hasSecrets: !keepSecrets && transcript.secrets.length > 0,
    at: (index: number, historyTurns?: number) => contextOf(masked, index, row, historyTurns),
  };
}
