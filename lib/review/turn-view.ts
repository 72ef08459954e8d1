import { loadBehavior } from "../behavior/read-behavior";
import { answersSchema } from "../checks/judge/read-answers";
import { db } from "../platform/db/client";
import { clippedText } from "../platform/text/clip";
import { loadTranscript } from "../trajectory/load-transcript";
import type { TurnBehavior } from "../trajectory/model/behavior";
import type { TurnRef } from "../trajectory/model/status";
import { observationOf, plainMessage, resultOf } from "../trajectory/model/turn";
import { noSuchTurn } from "../turns/change-turns";
import type { JudgedClaim } from "./compare/cite-lines";
import { compareRewrite, type Comparison } from "./compare/compare-rewrite";
import { loadSources } from "./compare/load-sources";
import { loadReviews, type TurnReview } from "./current-rewrites";
import { viewCommands, type CommandView } from "./display/command-view";
import {
  viewMessage,
  viewProse,
  viewThought,
  type MessageView,
  type ThoughtView,
} from "./display/message-view";

/** A turn as a page shows it: of bounded size, however long its text. */
export interface PlainTurnView extends TurnReview, TurnRef, Pick<TurnBehavior, "tags" | "risks"> {
  refused: boolean;
  sourceMasked: boolean;
  observation: MessageView[];
  thought: ThoughtView;
  commands: CommandView[];
  result: MessageView[];
}

/** A turn as the review screen shows it. */
export interface TurnView extends PlainTurnView {
  /** Null with no rewrite, and for an edit that the server has not yet stored. */
  comparison: Comparison | null;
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
      commands: await viewCommands(turn.commands),
      result: resultOf(turn, transcript).map(viewMessage),
    };
  });
  return Promise.all(views);
}

export async function loadPlainView(ref: TurnRef, shownVersion?: number): Promise<PlainTurnView> {
  const [view] = await loadPlainViews(
    ref.trajectoryId,
    { from: ref.turnIndex, to: ref.turnIndex },
    shownVersion,
  );
  if (!view) throw noSuchTurn(ref);
  return view;
}

export async function loadTurnView(ref: TurnRef): Promise<TurnView> {
  return compared(await loadPlainView(ref));
}

/** In no set order. Turns that follow each other are loaded together, which halves the queries for a queue's next turns. */
export async function loadTurnViews(refs: TurnRef[]): Promise<TurnView[]> {
  const stretches: { trajectoryId: string; from: number; to: number }[] = [];
  for (const { trajectoryId, turnIndex } of refs.toSorted((a, b) => a.turnIndex - b.turnIndex)) {
    const stretch = stretches.find((one) => one.trajectoryId === trajectoryId && one.to === turnIndex - 1);
    if (stretch) stretch.to = turnIndex;
    else stretches.push({ trajectoryId, from: turnIndex, to: turnIndex });
  }
  const views = await Promise.all(stretches.map((one) => loadPlainViews(one.trajectoryId, one)));
  return Promise.all(views.flat().map(compared));
}

const compared = async (view: PlainTurnView): Promise<TurnView> =>
  withComparison(view, await loadJudgedClaims(view));

export async function withComparison(view: PlainTurnView, claims: JudgedClaim[] = []): Promise<TurnView> {
  const { rewrite } = view;
  if (!rewrite) return { ...view, comparison: null };
  const sources = await loadSources(view, rewrite);
  const { comparison, specifics } = compareRewrite(clippedText(view.thought), rewrite, sources, claims);
  return { ...view, rewrite: { ...rewrite, specifics }, comparison };
}

async function loadJudgedClaims({ trajectoryId, turnIndex, rewrite }: PlainTurnView): Promise<JudgedClaim[]> {
  if (typeof rewrite?.judgePassed !== "boolean") return [];
  const judgement = await db().judgement.findFirst({
    where: { trajectoryId, turnIndex, version: rewrite.version },
    select: { answers: true },
  });
  return answersSchema.safeParse(judgement?.answers).data?.claims ?? [];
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
