import { percent, percentInterval } from "../../platform/text/percent";
// Results in plain words, for pages and downloads alike.
import { plural } from "../../platform/text/plural";
import type { Share } from "../../stats/binomial";
import { MAX_TRIALS, SIGNIFICANCE_LEVEL } from "../../stats/sign-test";
import type { Matchup } from "./matchup";
import type { ResultCounts, WinRecord } from "./win-record";

/** Gains digits near 0.05, so that it never seems to be on the other side of that. */
export function formatP(p: number): string {
  if (p < 0.000005) return "<0.00001";
  const rounded = Number(p.toFixed(p >= 0.1 ? 3 : Math.min(5, 1 - Math.floor(Math.log10(p)))));
  return `${rounded === 0.05 ? (p < 0.05 ? Math.floor : Math.ceil)(p * 10_000) / 10_000 : rounded}`;
}

export const formatScore = ({ wins, losses }: ResultCounts): string => `${wins}–${losses}`;

export const formatCounts = ({ wins, losses, ties }: ResultCounts): string => `${wins}–${losses}–${ties}`;

export function formatShare({ count, of, low, high }: Share): string {
  return of === 0 ? "none" : `${percent(count / of)} (${percentInterval({ low, high })})`;
}

export function briefSignificance({ p, rate }: WinRecord): string {
  if (rate.of === 0) return "Nothing decided";
  return p < SIGNIFICANCE_LEVEL ? "Unlikely to be chance" : "Could be chance";
}

/** For the rounds of one tournament. */
export function interpretRounds(tally: WinRecord): string {
  if (tally.rate.of === 0) return "No round was decided, so this says nothing about who is better.";
  return tally.p < SIGNIFICANCE_LEVEL
    ? `${formatScore(tally)} is unlikely to be chance. But rounds inherit code from each other, so one good early edit can win many, and one tournament does not settle it.`
    : `${formatScore(tally)} could well be chance.`;
}

export function interpretMatchup(matchup: Matchup, one: string, other: string): string {
  const { rounds, tournaments } = matchup;
  const met = tournaments.rate.of + tournaments.ties;
  if (met <= 1 || rounds.rate.of === 0)
    return `${interpretRounds(rounds)} ${describeTournamentsNeeded(matchup)}`.trim();
  const score = `${formatScore(tournaments)} in ${plural(met, "tournament")}`;
  if (tournaments.p >= SIGNIFICANCE_LEVEL)
    return `${score} could well be chance. ${describeTournamentsNeeded(matchup)}`;
  return `${score} is unlikely to be chance: ${tournaments.wins > tournaments.losses ? one : other} is the stronger.`;
}

export function briefMatchupSignificance({ rounds, tournaments }: Matchup): string {
  if (tournaments.rate.of + tournaments.ties > 1) return briefSignificance(tournaments);
  return rounds.p < SIGNIFICANCE_LEVEL ? "One tournament only" : briefSignificance(rounds);
}

export function describeTournamentsNeeded({ needed }: Matchup): string {
  if (!needed?.atLeast) return "";
  const likely = needed.likely === null ? `over ${MAX_TRIALS}` : `about ${needed.likely}`;
  const more = plural(needed.atLeast, "more tournament");
  if (needed.likely === needed.atLeast) return `Settling it takes ${more}, if the same side wins them all.`;
  return `Settling it takes ${more} if the same side wins them all, and ${likely} on a cautious guess from its rounds so far.`;
}
