import { loadBehavior } from "../behavior/read-behavior";
import { compareFacts, type Facts } from "../checks/compare-facts";
import { clippedText } from "../platform/text/clip";
import { loadTranscript } from "../trajectory/load-transcript";
import type { TurnBehavior } from "../trajectory/model/behavior";
import type { TurnRef } from "../trajectory/model/status";
import { observationOf, plainMessage, resultOf } from "../trajectory/model/turn";
import { noSuchTurn } from "../turns/change-turns";
import { loadReviews, type TurnReview } from "./current-rewrites";
import { viewCommand, type CommandView } from "./display/command-view";
import { viewMessage, viewProse, viewThought, type MessageView, type ThoughtView } from "./display/message-view";
import { diffThought, type DiffSpan } from "./word-diff";

/** A turn as a page shows it: of bounded size, however long its text. */
export interface PlainTurnView extends TurnReview, TurnRef, Pick<TurnBehavior, "tags" | "risks"> {
  refused: boolean;
  sourceMasked: boolean;
  observation: MessageView[];
  thought: ThoughtView;
  commands: CommandView[];
  result: MessageView[];
}

/** Adds the comparison of the rewrite with the original thought. */
export interface TurnView extends PlainTurnView {
  diff: DiffSpan[] | null;
  facts: Facts | null;
}

export async function loadPlainViews(
  trajectoryId: string,
  range: { from: number; to: number },
  shownVersion?: number,
): Promise<PlainTurnView[]> {
  const [transcript, reviews, behavior] = await Promise.all([
    loadTranscript(trajectoryId, range),
    loadReviews(trajectoryId, range, shownVersion),
    loadBehavior(trajectoryId, range),
  ]);
  const views = transcript.turns.map(async (turn, position): Promise<PlainTurnView> => {
    const { tags = [], risks = [] } = behavior[position] ?? {};
    const review = reviews.get(turn.index);
    if (!review) throw noSuchTurn({ trajectoryId, turnIndex: turn.index });
    return {
      ...review,
      trajectoryId,
      turnIndex: turn.index,
      refused: turn.refused,
      sourceMasked: turn.sourceMasked,
      tags,
      risks,
      observation: observationOf(turn, transcript.task).map(viewMessage),
      thought: viewThought(turn.thought),
      commands: await Promise.all(turn.commands.map(viewCommand)),
      result: resultOf(turn, transcript).map(viewMessage),
    };
  });
  return Promise.all(views);
}

export async function loadTurnView(ref: TurnRef, shownVersion?: number): Promise<TurnView> {
  const [view] = await loadPlainViews(
    ref.trajectoryId,
    { from: ref.turnIndex, to: ref.turnIndex },
    shownVersion,
  );
  if (!view) throw noSuchTurn(ref);
  return withRewrite(view, view.rewrite);
}

export function withRewrite(view: PlainTurnView, rewrite: PlainTurnView["rewrite"]): TurnView {
  const thought = clippedText(view.thought);
  return {
    ...view,
    rewrite,
    diff: rewrite && diffThought(thought, rewrite),
    facts: rewrite && compareFacts(thought, rewrite),
  };
}

export interface Opening {
  system: MessageView | null;
  /** With whatever else came before the first reply. */
  task: MessageView[];
  secretKinds: string[];
}

export async function loadOpening(trajectoryId: string): Promise<Opening> {
  const { system, task, turns, closing, secrets } = await loadTranscript(trajectoryId, { from: 1, to: 1 });
  const messages = [plainMessage(task), ...(turns[0]?.observation ?? closing)];
  return {
    system: system ? viewMessage(plainMessage(system)) : null,
    task: messages.map(viewProse),
    secretKinds: [...new Set(secrets.map(({ kind }) => kind))],
  };
}
