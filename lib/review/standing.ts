import type { TurnStatus, VerdictMode, VerdictScope } from "../trajectory/status";

export interface GivenVerdict {
  version: number | null;
  reviewer: string;
  decision: "approve" | "reject";
  reason: string | null;
  scope: VerdictScope;
  mode: VerdictMode;
}

export interface Standing {
  status: TurnStatus;
  approvedAs: VerdictScope | null;
  soleReader: string | null;
  badAction: boolean;
}

const CLOSEST_FIRST: VerdictScope[] = ["turn", "trajectory", "filter"];

/** Of a turn's unretracted verdicts, oldest first, those that no settlement has set aside. */
export function unsettled<Verdict extends GivenVerdict>(verdicts: Verdict[]): Verdict[] {
  return verdicts.filter(
    ({ version }, at) =>
      !verdicts.slice(at + 1).some((later) => later.mode === "settle" && later.version === version),
  );
}

/** Each reviewer's last word on each version. Once anyone has read a version, bulk verdicts on it give way. */
export function standingVerdicts<Verdict extends GivenVerdict>(verdicts: Verdict[]): Verdict[] {
  const lastWords = [
    ...new Map(
      unsettled(verdicts).map((verdict) => [`${verdict.version} ${verdict.reviewer}`, verdict]),
    ).values(),
  ];
  return lastWords.filter(
    ({ scope, version }) =>
      scope === "turn" || !lastWords.some((other) => other.scope === "turn" && other.version === version),
  );
}

export function standingOf(verdicts: GivenVerdict[], currentVersion: number | null): Standing {
  // A bad action is a fault of the turn. No new wording mends it, and no approval: only a retraction or a settlement.
  const badAction = unsettled(verdicts).some(({ reason }) => reason === "bad-action");
  if (currentVersion === null) return { status: "unwritten", approvedAs: null, soleReader: null, badAction };

  const readers = new Set(
    verdicts
      .filter(({ version, scope }) => version === currentVersion && scope === "turn")
      .map(({ reviewer }) => reviewer),
  );
  const common = {
    approvedAs: null,
    soleReader: readers.size === 1 ? ([...readers][0] ?? null) : null,
    badAction,
  };
  const onCurrent = standingVerdicts(verdicts).filter(({ version }) => version === currentVersion);
  const approvals = onCurrent.filter(({ decision }) => decision === "approve");
  if (onCurrent.length === 0) return { ...common, status: "pending" };
  if (approvals.length === 0) return { ...common, status: "rejected" };
  if (approvals.length < onCurrent.length) return { ...common, status: "disputed" };
  return {
    ...common,
    status: "approved",
    approvedAs: CLOSEST_FIRST.find((scope) => approvals.some((one) => one.scope === scope)) ?? null,
  };
}
