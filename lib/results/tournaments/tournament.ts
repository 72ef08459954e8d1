export interface Entrant {
  name: string;
  /** The model that this player counts as across tournaments, after any renaming and merging. */
  model: string;
  /** That name before merging. */
  ownModel: string;
  /** Its label in a score table, if other experiments use it too and nobody has said that they mean one model. */
  sharedLabel: string | null;
}

export interface PlayerScore {
  player: string;
  points: number;
  validSubmission: boolean;
  invalidReason: string | null;
}

export interface Round {
  number: number;
  /** Null for a tie. */
  winner: string | null;
  draws: number;
  note: string | null;
  /** In the players' order. */
  scores: PlayerScore[];
  isAbnormal: boolean;
}

export interface Tournament {
  id: string;
  name: string;
  arena: string | null;
  source: string;
  heldOut: boolean;
  players: Entrant[];
  /** In order, without round 0, which is played before any edit. */
  rounds: Round[];
  /** Rounds that were planned and have no result. */
  unplayed: number;
}

/** A value computed twice: without abnormal rounds, as the paper does, and with them. */
export type BothWays<Value> = Record<"normal" | "all", Value>;
export type Counting = keyof BothWays<unknown>;

export const COUNTING_LABELS: BothWays<string> = {
  normal: "Without abnormal rounds",
  all: "With abnormal rounds",
};
export const COUNTINGS = ["normal", "all"] as const;

export function bothWays<Value>(count: (counting: Counting) => Value): BothWays<Value> {
  return { normal: count("normal"), all: count("all") };
}

export const roundsOf = ({ rounds }: Tournament, counting: Counting): Round[] =>
  rounds.filter(({ isAbnormal }) => counting === "all" || !isAbnormal);

// With fewer games, one side can take them all by playing well.
const MIN_GAMES_FOR_SWEEP = 100;

/** If one result took every game of a long round, a bot probably did not run. */
export function isAbnormal(
  { scores, draws }: Pick<Round, "scores" | "draws">,
  gamesPerRound: number | null,
): boolean {
  const shares = [...scores.map(({ points }) => points), draws].filter((share) => share > 0);
  const isSweep = shares.length === 1 && (gamesPerRound ?? shares[0] ?? 0) >= MIN_GAMES_FOR_SWEEP;
  return isSweep || scores.some(({ validSubmission }) => !validSubmission);
}

/** The model's name without its prefixes, as in CodeClash, since gateways add their own. */
export const modelName = (model: string): string =>
  /^[\w.@:-]*(?:\/[\w.@:+-]+)*\/([\w.@:+-]+)\/?$/.exec(model)?.[1] ?? model;

export const inExperiment = (label: string, experiment: string): string => `${label} (${experiment})`;

/** Whether the name is that of the label in an experiment. */
export const isOfLabel = (name: string, label: string): boolean => name.startsWith(`${label} (`);

/** Merging this name into its label makes that label one model, in experiments imported later too. */
export const inEveryExperiment = (label: string): string => inExperiment(label, "every experiment");
