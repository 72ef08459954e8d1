import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { worstSeverity } from "@/lib/checks/finding";
import type { RailTurn } from "@/lib/review/review-queue";
import type { TurnView } from "@/lib/review/turn-view";
import { fetchJson } from "../ui/fetch-json";
import type { ActionResult } from "../ui/use-action";
import { queueSave } from "./save-queue";

const PREFETCHED = 4;
const RETRY_MS = 1500;

export interface Turns {
  rail: RailTurn[];
  /** Undefined while it loads. */
  current: TurnView | undefined;
  show: (view: TurnView) => void;
  /** Shows `expected` at once, and then what the server made of the change. Null if it was refused. */
  change: (expected: TurnView, send: () => Promise<ActionResult<TurnView>>) => Promise<TurnView | null>;
}

/** One trajectory's turns as this tab knows them. It fetches ahead, so that moving on needs no wait. */
export function useTurns(first: TurnView, storedRail: RailTurn[], turnIndex: number): Turns {
  const { trajectoryId } = first;
  const [views, setViews] = useState(() => new Map([[first.turnIndex, first]]));
  const [failedLoads, setFailedLoads] = useState(0);
  const requested = useRef(new Set([first.turnIndex]));
  const latestChange = useRef(new Map<number, TurnView>());

  const show = (view: TurnView): void => setViews((known) => new Map(known).set(view.turnIndex, view));
  const rail = storedRail.map((turn) => {
    const view = views.get(turn.turnIndex);
    return view
      ? { ...turn, status: view.status, severity: worstSeverity(view.rewrite?.findings ?? []) }
      : turn;
  });

  const ahead = rail
    .slice(turnIndex)
    .filter(({ status }) => status === "pending")
    .slice(0, PREFETCHED);
  const wanted = [turnIndex, turnIndex + 1, ...ahead.map((turn) => turn.turnIndex), turnIndex - 1]
    .filter((index) => rail[index - 1])
    .join();
  useEffect(() => {
    for (const index of wanted.split(",").map(Number)) {
      if (requested.current.has(index)) continue;
      requested.current.add(index);
      fetchTurn(trajectoryId, index).then(
        (view) => setViews((known) => (known.has(index) ? known : new Map(known).set(index, view))),
        () =>
          setTimeout(() => requested.current.delete(index) && setFailedLoads((count) => count + 1), RETRY_MS),
      );
    }
  }, [trajectoryId, wanted, failedLoads]);

  const change: Turns["change"] = async (expected, send) => {
    const index = expected.turnIndex;
    latestChange.current.set(index, expected);
    show(expected);
    const result = await queueSave(send);
    if (!result.ok) toast.error(`Not saved. ${result.error}`, { duration: Infinity });
    const actual = result.ok ? result.value : await fetchTurn(trajectoryId, index).catch(() => null);
    // A later change to the same turn is already on screen.
    if (actual && latestChange.current.get(index) === expected) show(actual);
    return result.ok ? result.value : null;
  };

  return { rail, current: views.get(turnIndex), show, change };
}

export function fetchTurn(trajectoryId: string, turnIndex: number): Promise<TurnView> {
  return fetchJson(`/api/trajectories/${trajectoryId}/turns/${turnIndex}`);
}
