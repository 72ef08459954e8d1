import { db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import type { TurnRef } from "../../trajectory/model/status";
import { loadDrawnView } from "../spot-checks/drawn-view";
import { loadPlainView, loadTurnView, loadTurnViews, withComparison, type TurnView } from "../turn-view";
import { isBlind } from "./orders";
import type { Queue } from "./queue";
import { blindStatus } from "./trajectory-outline";

/** A turn as this queue may show it. Every view that the review screen gets comes from this file. */
export const loadQueueView = (turn: TurnRef, queue: Queue): Promise<TurnView> =>
  isBlind(queue) ? loadBlindView(turn, queue) : loadTurnView(turn);

export const loadQueueViews = (turns: TurnRef[], queue: Queue): Promise<TurnView[]> =>
  isBlind(queue) ? Promise.all(turns.map((turn) => loadBlindView(turn, queue))) : loadTurnViews(turns);

async function loadBlindView(turn: TurnRef, queue: Queue): Promise<TurnView> {
  const { rewrite, ...view } = await (queue.spotCheck === undefined
    ? loadPlainView(turn)
    : loadDrawnView(turn, queue.spotCheck));
  // Compared only once it is blind, so that no cited line comes from a finding or from the judge.
  return withComparison({
    ...view,
    status: blindStatus(view.status),
    badAction: false,
    verdicts: [],
    comments: [],
    // Only seen specifics are kept, since an unseen one would give a finding away.
    rewrite: rewrite && {
      ...rewrite,
      findings: [],
      judgePassed: null,
      specifics: rewrite.specifics.filter(({ standing }) => standing === "seen"),
    },
  });
}

/** A turn's history or findings would give its answer away, so they are kept from a reviewer whose blind screen has the turn. */
export async function requireNotReadingBlind(turn: TurnRef, reviewer: string): Promise<void> {
  const [reading] = await db().$queryRaw<{ spotCheck: number }[]>`
    SELECT l."spotCheck" FROM "Lease" l
    LEFT JOIN "SpotCheck" k ON k.id = l."spotCheck" LEFT JOIN "Bookmark" b ON b.reviewer = l.reviewer
    WHERE (l."trajectoryId", l."turnIndex", l.reviewer) = (${turn.trajectoryId}, ${turn.turnIndex}::int, ${reviewer})
      AND l.until > now() AND (k.status = 'open' OR (l."spotCheck" = 0 AND b.queue->>'order' = 'second'))`;
  if (!reading) return;
  const where = reading.spotCheck === 0 ? "for a second opinion" : `in spot check ${reading.spotCheck}`;
  throw new FilmroomError("conflict", `You are reading this turn blind, ${where}.`);
}
