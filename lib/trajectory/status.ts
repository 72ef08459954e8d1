export type {
  Outcome,
  RewriteOrigin,
  Severity,
  TurnStatus,
  VerdictScope,
} from "../platform/db/generated/enums";

export interface TurnRef {
  trajectoryId: string;
  turnIndex: number;
}

export interface RewriteRef extends TurnRef {
  version: number;
}

/** Turns by review status. `flagged` counts the pending ones that have an error or a warning. */
export interface TurnCounts {
  unwritten: number;
  pending: number;
  approved: number;
  rejected: number;
  disputed: number;
  flagged: number;
}

export function rewrittenCount({ pending, approved, rejected, disputed }: TurnCounts): number {
  return pending + approved + rejected + disputed;
}
