"use client";

import type { Later } from "@/lib/platform/later";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { isAboutTurns, type Selection } from "@/lib/trajectory/selection/selection";
import type { Totals } from "@/lib/turns/count-turns";
import type { MatchCount } from "@/lib/turns/matching-turns";
import { useLater } from "../helpers/use-later";
import { SelectionActions } from "./selection-actions";

interface Props {
  selection: Selection;
  totals: Later<Totals>;
}

/** The number has a place of its own, so that no button moves when it arrives. */
export function AllMatches({ selection, totals }: Props) {
  const { value, isWaiting } = useLater(totals);
  return (
    <>
      <span aria-busy={isWaiting} className="min-w-35 font-medium tabular-nums aria-busy:text-muted">
        All {value ? plural(value.trajectories, "match") : "matches"}
      </span>
      <SelectionActions
        selection={selection}
        size={isWaiting ? "counting" : (value?.trajectories ?? "failed")}
        canChoose
      />
    </>
  );
}

/** The turns that wait for each later stage. It fills whatever room is left beside the page's title. */
export function WaitingTurns({ selection, totals }: Props) {
  const { value } = useLater(totals);
  return (
    <span className="ml-1 w-0 grow truncate text-muted tabular-nums">
      {value === null
        ? "The totals could not be counted. Reload the page."
        : value && describeTurns(value, selection)}
    </span>
  );
}

function describeTurns({ unwritten, pending, approved }: Totals, selection: Selection): string {
  // A queue that keeps only some turns has fewer than its trajectories have pending.
  return Object.entries({ "to rewrite": unwritten, pending: isAboutTurns(selection) ? 0 : pending, approved })
    .filter(([, count]) => count > 0)
    .map(([what, count], at) => `${at === 0 ? plural(count, "turn") : formatCount(count)} ${what}`)
    .join(" · ");
}

export function TotalsLine({
  totals,
  matching,
}: {
  totals: Later<Totals>;
  matching: Later<MatchCount | undefined>;
}) {
  const { value, isWaiting } = useLater(totals);
  const matches = useLater(matching);
  if (!value) return isWaiting && <span aria-busy>Counting…</span>;
  return (
    <span aria-busy={isWaiting || matches.isWaiting}>
      {plural(value.trajectories, "trajectory")}, {plural(value.turns, "turn")}
      {matches.value && describeMatches(matches.value)}
    </span>
  );
}

function describeMatches({ term, turns, times }: MatchCount): string {
  return ` · ${term} in ${plural(turns, "turn")}${times > turns ? `, ${plural(times, "time")}` : ""}`;
}
