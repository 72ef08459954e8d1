// Results in plain words, for pages and downloads alike.
import { percent, percentInterval } from "../../platform/text/percent";
import { plural } from "../../platform/text/plural";
import type { Share } from "../../stats/binomial";
import { MAX_TRIALS, SIGNIFICANCE_LEVEL } from "../../stats/sign-test";
import type { Matchup } from "./matchup";
import type { Counting, Tournament } from "./tournament";
import { playerWinRecord, type ResultCounts, type WinRecord } from "./win-record";

/** Gains digits near 0.05, so that it never seems to be on the other side of that. */
export function formatP(p: number): string {
  if (p < 0.000005) return "<0.00001";
  const rounded = Number(p.toFixed(p >= 0.1 ? 3 : Math.min(5, 1 - Math.floor(Math.log10(p)))));
  return `${rounded === 0.05 ? (p < 0.05 ? Math.floor : Math.ceil)(p * 10_000) / 10_000 : rounded}`;
}

export const formatCounts = ({ wins, losses, ties }: ResultCounts): string => `${wins}–${losses}–${ties}`;

export function formatShare({ count, of, low, high }: Share): string {
  return of === 0 ? "none" : `${percent(count / of)} (${percentInterval({ low, high })})`;
}

const isSignificant = ({ p }: WinRecord): boolean => p < SIGNIFICANCE_LEVEL;

const leaderOf = ({ wins, losses }: ResultCounts, one: string, other: string): string | null =>
  wins === losses ? null : wins > losses ? one : other;

/** Such as "b won 15 rounds to 0", from either side. */
function describeLead(counts: ResultCounts, unit: string, one: string, other: string): string {
  const leader = leaderOf(counts, one, other);
  const [most, fewest] = [Math.max(counts.wins, counts.losses), Math.min(counts.wins, counts.losses)];
  return leader
    ? `${leader} won ${plural(most, unit)} to ${fewest}`
    : `${one} and ${other} won ${plural(most, unit)} each`;
}

function judgeRounds(lead: string, tally: WinRecord): string {
  if (tally.rate.of === 0) return "No round was decided, so this says nothing about who is better.";
  return isSignificant(tally)
    ? `${lead}, which is unlikely to be chance. But rounds inherit code from each other, so one good early edit can win many, and one tournament does not settle it.`
    : `${lead}, which could well be chance.`;
}

/** The players who won the most rounds, with the record that they share. */
function leadersOf(tournament: Tournament, counting: Counting): { names: string[]; tally: WinRecord } {
  const records = tournament.players.map(({ name }) => ({
    name,
    ...playerWinRecord(tournament, name, counting),
  }));
  const most = Math.max(...records.map(({ wins }) => wins));
  const names = records.filter(({ wins }) => wins === most).map(({ name }) => name);
  return { names, tally: playerWinRecord(tournament, names[0] ?? "", counting) };
}

/** It names the winner, so it reads the same from every player's side. */
export function interpretTournament(tournament: Tournament, counting: Counting): string {
  const { names, tally } = leadersOf(tournament, counting);
  const won = `${names.join(" and ")} won ${plural(tally.wins, "round")}`;
  if (names.length > 1) return judgeRounds(`${won} each`, tally);
  return judgeRounds(
    tournament.players.length > 2 ? `${won} of ${tally.rate.of}` : `${won} to ${tally.losses}`,
    tally,
  );
}

export function briefTournament(tournament: Tournament): string {
  const { names, tally } = leadersOf(tournament, "normal");
  return brief(names.length === 1 ? (names[0] ?? null) : null, tally);
}

function brief(leader: string | null, tally: WinRecord): string {
  if (tally.rate.of === 0) return "Nothing decided";
  if (!leader) return "Level";
  return `${leader} ahead: ${isSignificant(tally) ? "unlikely to be chance" : "could be chance"}`;
}

const metSeveralTimes = ({ tournaments }: Matchup): boolean => tournaments.rate.of + tournaments.ties > 1;

export function interpretMatchup(matchup: Matchup, one: string, other: string): string {
  const { rounds, tournaments } = matchup;
  const needed = describeTournamentsNeeded(matchup);
  if (!metSeveralTimes(matchup) || rounds.rate.of === 0)
    return `${judgeRounds(describeLead(rounds, "round", one, other), rounds)} ${needed}`.trim();
  const lead = describeLead(tournaments, "tournament", one, other);
  return isSignificant(tournaments)
    ? `${lead}, which is unlikely to be chance: it is the stronger.`
    : `${lead}, which could well be chance. ${needed}`;
}

export function briefMatchup(matchup: Matchup, one: string, other: string): string {
  const tally = metSeveralTimes(matchup) ? matchup.tournaments : matchup.rounds;
  const leader = leaderOf(tally, one, other);
  return !metSeveralTimes(matchup) && isSignificant(tally)
    ? `${leader} ahead: one tournament only`
    : brief(leader, tally);
}

export function describeTournamentsNeeded({ needed }: Matchup): string {
  if (!needed?.atLeast) return "";
  const likely = needed.likely === null ? `over ${MAX_TRIALS}` : `about ${needed.likely}`;
  const more = plural(needed.atLeast, "more tournament");
  if (needed.likely === needed.atLeast) return `Settling it takes ${more}, if the same side wins them all.`;
  return `Settling it takes ${more} if the same side wins them all, and ${likely} on a cautious guess from its rounds so far.`;
}
