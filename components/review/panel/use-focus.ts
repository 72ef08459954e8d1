import { useState } from "react";
import type { Finding } from "@/lib/checks/finding";
import type { Place } from "@/lib/checks/record/passage";
import type { TurnView } from "@/lib/review/turn-view";

/** What the reviewer is looking into on this turn: a finding, and the place that a specific leads to. */
export interface Focus {
  finding: Finding | undefined;
  place: Place | null;
  /** Whether the observation, the original thought and the command are unfolded. */
  isUnfolded: boolean;
  toggleUnfolded: () => void;
  follow: (place: Place | null) => void;
  choose: (finding: Finding) => void;
  /** Each is undefined when there is nothing to step through. */
  stepFinding: ((by: 1 | -1) => void) | undefined;
  stepEvidence: (() => void) | undefined;
}

export function useFocus(turn: TurnView | undefined): Focus {
  const key = `${turn?.trajectoryId}/${turn?.turnIndex}/${turn?.rewrite?.version}`;
  const blank = { key, findingAt: -1, place: null };
  const [stored, set] = useState<{ key: string; findingAt: number; place: Place | null }>(blank);
  const { findingAt, place } = stored.key === key ? stored : blank;
  const [unfoldedFor, setUnfoldedFor] = useState<string | null>(null);
  const { findings = [], specifics = [] } = turn?.rewrite ?? {};
  const places = [
    ...new Map(
      specifics.flatMap((one) => (one.place ? [[JSON.stringify(one.place), one.place] as const] : [])),
    ).values(),
  ];

  function chooseAt(at: number): void {
    const finding = findings[at];
    const about = specifics.find(
      ({ part, start, end }) => part === finding?.part && start === finding.start && end === finding.end,
    );
    set({ key, findingAt: at, place: about?.place ?? null });
  }
  const placeAt = places.findIndex((one) => JSON.stringify(one) === JSON.stringify(place));
  const follow = (to: Place | null): void => set({ key, findingAt, place: to });
  return {
    finding: findings[findingAt],
    place,
    isUnfolded: unfoldedFor === key,
    toggleUnfolded() {
      setUnfoldedFor(unfoldedFor === key ? null : key);
      follow(null);
    },
    follow,
    choose: (finding) => chooseAt(findings.indexOf(finding)),
    stepFinding:
      findings.length > 0
        ? (by) => chooseAt((Math.max(findingAt, by < 0 ? 0 : -1) + by + findings.length) % findings.length)
        : undefined,
    stepEvidence: places.length > 0 ? () => follow(places[placeAt + 1] ?? null) : undefined,
  };
}
