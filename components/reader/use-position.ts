import { useSearchParams } from "next/navigation";
import { useCallback, useEffect, useState } from "react";
import type { RunMatch } from "@/lib/review/reader/matches";

/** A request to bring a turn into view. Each is a new object, so asking twice scrolls twice. */
export interface Target {
  turn: number;
  /** Also unfold this part, and show the text in it. */
  match?: Pick<RunMatch, "part" | "times"> & { text: string };
}

export interface Position {
  /** The turn that is being read. 0 is the task. */
  turn: number;
  target: Target;
  /** Moves the list. */
  goTo: (turn: number, match?: Target["match"]) => void;
  /** Notes where the list was scrolled to. */
  follow: (turn: number) => void;
}

/** Starts at the turn in the address, and goes there again after Back or Forward. */
export function usePosition(turnCount: number): Position {
  const parameters = useSearchParams();
  const clamp = useCallback((turn: number) => Math.max(0, Math.min(turn, turnCount)), [turnCount]);
  const asked = clamp(Math.trunc(Number(parameters.get("turn"))) || 0);
  const [state, setState] = useState<{ asked: number; turn: number; target: Target }>({
    asked,
    turn: asked,
    target: { turn: asked },
  });
  if (state.asked !== asked) setState({ asked, turn: asked, target: { turn: asked } });

  const goTo = useCallback<Position["goTo"]>(
    (turn, match) => setState((old) => ({ ...old, turn: clamp(turn), target: { turn: clamp(turn), match } })),
    [clamp],
  );
  const follow = useCallback(
    (turn: number) => setState((old) => (old.turn === clamp(turn) ? old : { ...old, turn: clamp(turn) })),
    [clamp],
  );

  useEffect(() => {
    const goToFragment = (): void => {
      const [, turn] = /^#turn-(\d+)$/.exec(location.hash) ?? [];
      if (turn) goTo(Number(turn));
    };
    if (!new URLSearchParams(location.search).has("turn")) goToFragment();
    addEventListener("hashchange", goToFragment);
    return () => removeEventListener("hashchange", goToFragment);
  }, [goTo]);

  return { turn: state.turn, target: state.target, goTo, follow };
}

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

/** `revision` is here because a refresh puts back the address that the router knows. */
export function useAddress(address: string, revision: string): void {
  useEffect(() => {
    // With its own state passed back, the router takes no notice, so a navigation under way is not cancelled.
    const timer = setTimeout(() => history.replaceState(history.state, "", address), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [address, revision]);
}
