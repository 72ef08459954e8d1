"use client";

import { useCallback, useState } from "react";
import type { OpenedQueue } from "@/lib/review/queue/open-queue";
import { isBlind } from "@/lib/review/queue/orders";
import type { Queue } from "@/lib/review/queue/queue";
import { turnKey } from "@/lib/trajectory/model/status";
import { AfterPaint } from "../helpers/after-paint";
import { ReviewDialogs } from "./dialogs/review-dialogs";
import { useKeys } from "./keys";
import { TurnNotices } from "./panel/turn-notices";
import { TurnPanel } from "./panel/turn-panel";
import { useDiffMode } from "./panel/use-diff-mode";
import { useEdit } from "./panel/use-edit";
import { useFocus } from "./panel/use-focus";
import { ReviewHeader } from "./review-header";
import { useSession } from "./session/use-session";
import { TurnRail } from "./turn-rail";
import { useHandlers, type DialogName } from "./use-handlers";
import { VerdictBar } from "./verdict-bar";

interface Props {
  queue: Queue;
  /** The queue's filter in words, if it has one. The server words it, which keeps the query parser out of the browser. */
  filter: string | null;
  start: NonNullable<OpenedQueue["start"]>;
  reviewer: string;
}

export function ReviewScreen({ queue, filter, start, reviewer }: Props) {
  const [session, shown] = useSession(queue, start, reviewer);
  const { at, trajectory, rail, phase } = shown;
  const turn = phase === "reading" ? shown.turn : undefined;
  const [edit, focus] = [useEdit(session, turn), useFocus(turn)];
  const [diffMode, toggleDiffMode] = useDiffMode();
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const [resultShownFor, setResultShownFor] = useState<string | null>(null);
  const resultShown = resultShownFor === turnKey(at);
  const toggleResult = (): void => setResultShownFor(resultShown ? null : turnKey(at));
  const handlers = useHandlers(session, shown, {
    edit,
    focus,
    open: setDialog,
    toggleDiffMode,
    toggleResult,
  });
  useKeys(dialog ? {} : handlers);
  const goToTurn = useCallback(
    (turnIndex: number) => session.goTo({ ...session.shown.at, turnIndex }),
    [session],
  );

  return (
    <div className="grid h-[calc(100dvh-3rem)] grid-cols-[auto_minmax(0,1fr)] grid-rows-[auto_minmax(0,1fr)_auto]">
      {/* The turn is painted first, since that is what the reviewer waits for. */}
      <AfterPaint>
        <ReviewHeader {...{ queue, filter, shown, handlers }} />
        <TurnRail
          rail={rail}
          turnCount={trajectory?.turnCount ?? 0}
          current={at.turnIndex}
          isBlind={isBlind(queue)}
          onChoose={goToTurn}
        />
      </AfterPaint>
      <div key={turnKey(at)} className="overflow-y-auto p-3">
        {turn ? (
          <TurnPanel
            {...{ turn, edit, focus, diffMode, handlers, resultShown }}
            before={rail.find(({ turnIndex }) => turnIndex === at.turnIndex - 1)}
          >
            <TurnNotices {...{ session, shown, turn, handlers }} />
          </TurnPanel>
        ) : (
          <p role="status" className="py-24 text-center text-muted">
            {phase === "reading" ? `Loading turn ${at.turnIndex}…` : "Finding the next turn…"}
          </p>
        )}
      </div>
      <VerdictBar {...{ turn, edit, focus, handlers }} isBlind={isBlind(queue)} />
      {dialog && (
        <ReviewDialogs
          {...{ dialog, session, turn, handlers }}
          onClose={() => setDialog((now) => (now === dialog ? null : now))}
        />
      )}
    </div>
  );
}
