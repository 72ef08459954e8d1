import { formatCount, plural } from "@/lib/platform/text/plural";
import type { RepairOutcomes } from "@/lib/rewrite/job/repair-outcomes";
import { turnKey, type TurnRef } from "@/lib/trajectory/model/status";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { href, reviewHref, turnHref } from "../helpers/href";
import { ButtonLink } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";

interface Props {
  selection: Selection;
  failures: (TurnRef & { error: string; turns: number })[];
  outcomes: RepairOutcomes | null;
  /** The first few of those that still fail. */
  failing: (TurnRef & { name: string })[];
  finished: boolean;
  rewritten: number;
}

const OUTCOME_NAMES: [keyof RepairOutcomes, string][] = [
  ["passed", "Passed at once"],
  ["repaired", "Repaired"],
  ["failing", "Still fail"],
  ["unanswered", "No answer from the judge"],
];

export function RewriteSummary({ selection, failures, outcomes, failing, finished, rewritten }: Props) {
  // The filter that found turns to rewrite no longer matches them once they are.
  const toReview = { ...selection, review: undefined };
  return (
    <>
      {outcomes && (
        <Card aria-label="Judging and repair">
          <CardTitle title="Judging and repair">A pass is no approval.</CardTitle>
          <dl className="grid grid-cols-2 gap-3 border-t p-3 sm:grid-cols-4">
            {OUTCOME_NAMES.map(([outcome, name]) => (
              <div key={outcome}>
                <dt className="text-xs text-muted">{name}</dt>
                <dd className="text-lg font-semibold tabular-nums">{formatCount(outcomes[outcome])}</dd>
              </div>
            ))}
          </dl>
          {failing.length > 0 && (
            <ul aria-label="Turns that still fail" className="space-y-1 border-t px-3 py-2">
              {failing.map(({ name, ...turn }) => (
                <li key={turnKey(turn)} className="truncate">
                  <Link className="link" href={reviewHref(toReview, turn)}>
                    Turn {turn.turnIndex} of {name}
                  </Link>{" "}
                  <span className="text-muted">still fails</span>
                </li>
              ))}
              {outcomes.failing > failing.length && (
                <li className="text-muted">and {formatCount(outcomes.failing - failing.length)} more</li>
              )}
            </ul>
          )}
          {outcomes.unanswered > 0 && (
            <p className="border-t px-3 py-2 text-muted">
              Only the rules have checked those with no answer. Ask the judge again under{" "}
              <Link className="link" href={href("/checks", toReview)}>
                Findings
              </Link>
              .
            </p>
          )}
        </Card>
      )}
      <div className="flex gap-2">
        <ButtonLink tone={finished && rewritten > 0 ? "primary" : "plain"} href={reviewHref(toReview)}>
          Review the rewrites
        </ButtonLink>
        {failing.length > 0 && (
          <ButtonLink href={reviewHref({ ...selection, review: "flagged" })}>
            Review the flagged turns
          </ButtonLink>
        )}
      </div>
      {failures.length > 0 && (
        <Card>
          <CardTitle title="Failed">These turns keep what they had.</CardTitle>
          <ul>
            {failures.map(({ error, turns, trajectoryId, turnIndex }) => (
              <li key={error} className="flex gap-4 border-t px-3 py-2">
                <span className="flex-1 wrap-anywhere text-bad">{error}</span>
                <Link className="link" href={turnHref(trajectoryId, turnIndex)}>
                  {plural(turns, "turn")}
                </Link>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
