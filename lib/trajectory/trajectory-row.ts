import type { Outcome, TurnCounts } from "./status";

/** What lists show of a trajectory. It holds no message text. */
export interface TrajectoryRow extends TurnCounts {
  id: string;
  name: string;
  source: string;
  format: string;
  model: string | null;
  turns: number;
  cost: number | null;
  stepLimit: number | null;
  exitStatus: string | null;
  outcome: Outcome | null;
  invalidSubmission: boolean;
  tournamentId: string | null;
  tournament: string | null;
  arena: string | null;
  player: string | null;
  round: number | null;
  /** How many likely keys or tokens its text holds. */
  secrets: number;
  lacksOriginal: boolean;
}

export const SORT_KEYS = [
  "imported",
  "name",
  "model",
  "round",
  "outcome",
  "exitStatus",
  "turns",
  "cost",
  "pending",
] as const;
export type SortKey = (typeof SORT_KEYS)[number];
