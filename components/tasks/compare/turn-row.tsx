"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { ComparedTurn } from "@/lib/curation/tasks/compare/compare-runs";
import { describeError } from "@/lib/platform/errors";
import type { PlainTurnView } from "@/lib/review/turn-view";
import { fetchJson } from "../../helpers/fetch-json";
import { href, turnHref } from "../../helpers/href";
import { TurnLine } from "../../reader/outline/outline-row";
import { Commands } from "../../turn/commands";
import { Messages } from "../../turn/messages";
import { Risks } from "../../turn/risks";
import { Thought } from "../../turn/thought";
import { Link } from "../../ui/link";

/** One line, which loads the whole turn when it is opened. */
export function TurnRow({ turn, side }: { turn: ComparedTurn; side: "A" | "B" }) {
  const { trajectoryId, turnIndex } = turn;
  const [isOpen, setOpen] = useState(false);
  const [view, setView] = useState<PlainTurnView>();
  const [error, setError] = useState<string>();
  function toggle(): void {
    setOpen(!isOpen);
    if (isOpen || view) return;
    setError(undefined);
    const url = href(`/api/trajectories/${trajectoryId}/turns`, { from: turnIndex, to: turnIndex });
    fetchJson<PlainTurnView[]>(url).then(
      ([loaded]) => (loaded ? setView(loaded) : setError("This turn is no longer stored.")),
      (failure: unknown) => setError(describeError(failure)),
    );
  }

  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={toggle}
        className="flex min-h-7 w-full items-center gap-2 px-2 text-left text-xs text-muted hover:bg-hover [&>svg]:size-3.5 [&>svg]:shrink-0"
      >
        <ChevronRight className={clsx("-mr-1", isOpen && "rotate-90")} />
        <span className="min-w-6 shrink-0 text-right tabular-nums">
          <span className="sr-only">{side}, turn </span>
          {turnIndex}
        </span>{" "}
        <TurnLine turn={turn} />
      </button>
      {isOpen && (
        <div className="mx-2 mb-2 divide-y overflow-hidden rounded-md border bg-surface">
          {view ? (
            <WholeTurn view={view} />
          ) : (
            <p
              role={error ? "alert" : "status"}
              className={clsx("px-3 py-2", error ? "text-bad" : "text-muted")}
            >
              {error ?? "Loading…"}
            </p>
          )}
        </div>
      )}
    </div>
  );
}

function WholeTurn({ view }: { view: PlainTurnView }) {
  const { trajectoryId, turnIndex, commands, result } = view;
  return (
    <>
      <div className="pt-3">
        <Thought turn={view} />
      </div>
      {commands.length > 0 && <Commands commands={commands} />}
      <Risks risks={view.risks} />
      {result.length > 0 && (
        <Messages messages={result} address={{ trajectoryId, turnIndex, part: "result" }} labelled />
      )}
      <p className="px-3 py-2 text-xs">
        <Link className="link" href={turnHref(trajectoryId, turnIndex)}>
          Open turn {turnIndex} in its run
        </Link>
      </p>
    </>
  );
}
