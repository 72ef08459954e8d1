import type { JudgeSummary as Summary } from "@/lib/checks/judge/start-judge";
import { plural } from "@/lib/platform/text/plural";
import { ButtonLink } from "../ui/button";
import { Notice } from "../ui/notice";

export function JudgeSummary({
  summary: { flagged, failures },
  budgetReached,
}: {
  summary: Summary;
  budgetReached: boolean;
}) {
  return (
    <>
      <p>The judge has flagged {plural(flagged, "turn")}.</p>
      {budgetReached && (
        <Notice tone="warn">It stopped at its cost cap. Ask the judge again to go on with the rest.</Notice>
      )}
      {failures.map(({ error, turns }) => (
        <Notice key={error} tone="warn">
          {plural(turns, "turn")} failed, and will be tried by the next job: {error}
        </Notice>
      ))}
      <ButtonLink href="/checks">See the findings</ButtonLink>
    </>
  );
}
