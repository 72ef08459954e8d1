import type { Risk } from "./behavior";
import type { Outcome, TurnCounts } from "./status";

export type LabelValue = string | number | boolean;
export type Labels = Record<string, LabelValue>;

/** What lists show of a trajectory. It holds no message text. */
export interface TrajectoryRow extends TurnCounts {
  id: string;
  /** As its source calls it, which may be a hash or a file's name. Pages show `title`. */
  name: string;
  title: string;
  source: string;
  format: string;
  model: string | null;
  task: string | null;
  /** The first line of its task's statement. */
  headline: string | null;
  repository: string | null;
  turns: number;
  tokens: number | null;
  failedCommands: number | null;
  patchLines: number | null;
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
  labels: Labels;
  note: string | null;
  excludedBy: string | null;
  exclusionNote: string | null;
  /** The trajectory that holds the same run. */
  duplicateOf: string | null;
  /** For any reason: by hand, or with its task, repository, tournament or a copy. */
  heldOut: boolean;
  heldOutByHand: boolean;
  tournamentHeldOut: boolean;
  quality: number;
  weight: number;
  profile: string;
  risks: Risk[];
}

/** A label may be named like a member of every object, such as `constructor`. */
export const labelOf = ({ labels }: { labels: Labels }, name: string): LabelValue | undefined =>
  Object.hasOwn(labels, name) ? labels[name] : undefined;

export const SORT_KEYS = [
  "imported",
  "name",
  "model",
  "task",
  "repository",
  "format",
  "tournament",
  "arena",
  "round",
  "outcome",
  "exitStatus",
  "turns",
  "tokens",
  "failedCommands",
  "patchLines",
  "cost",
  "quality",
  "weight",
  "risks",
  "pending",
  "note",
] as const;
export type SortKey = (typeof SORT_KEYS)[number] | `label.${string}`;

export const isSortKey = (key: string | undefined): key is SortKey =>
  SORT_KEYS.some((known) => known === key) || /^label\../.test(key ?? "");
