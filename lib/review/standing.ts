import type { TurnStatus, VerdictScope } from "../trajectory/status";

export interface GivenVerdict {
  version: number | null;
  reviewer: string;
  decision: "approve" | "reject";
  reason: string | null;
  scope: VerdictScope;
}

export interface Standing {
  status: TurnStatus;
  approvedAs: VerdictScope | null;
  badAction: boolean;
}

/** Of a turn's unretracted verdicts, oldest first, each reviewer's last word on each version. */
export function standingVerdicts<Verdict extends GivenVerdict>(verdicts: Verdict[]): Verdict[] {
  return [
    ...new Map(verdicts.map((verdict) => [`${verdict.version} ${verdict.reviewer}`, verdict])).values(),
  ];
}

export function standingOf(verdicts: GivenVerdict[], currentVersion: number | null): Standing {
  const standing = standingVerdicts(verdicts);
  // A bad action is a fault of the turn. No new wording mends it, and no approval: only a retraction.
  const badAction = verdicts.some(({ reason }) => reason === "bad-action");
  if (currentVersion === null) return { status: "unwritten", approvedAs: null, badAction };

  const onCurrent = standing.filter(({ version }) => version === currentVersion);
  const approvals = onCurrent.filter(({ decision }) => decision === "approve");
  if (onCurrent.length === 0) return { status: "pending", approvedAs: null, badAction };
  if (approvals.length === 0) return { status: "rejected", approvedAs: null, badAction };
  if (approvals.length < onCurrent.length) return { status: "disputed", approvedAs: null, badAction };
  return {
    status: "approved",
    approvedAs: approvals.some(({ scope }) => scope === "turn") ? "turn" : "trajectory",
    badAction,
  };
}
