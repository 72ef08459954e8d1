"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { endSpotCheckAction } from "@/app/spot-checks/actions";
import { exactPercent } from "@/lib/platform/text/percent";
import { formatCount, plural } from "@/lib/platform/text/plural";
import type { RecipeChoice } from "@/lib/recipes/recipes";
import type { Holder, SpotCheck } from "@/lib/review/spot-checks/read-spot-checks";
import {
  cannotPass,
  causeOfFailure,
  caveats,
  resultText,
  turnsLeft,
  turnsToRead,
} from "@/lib/review/spot-checks/result";
import { plannedCatches } from "@/lib/stats/spot-check";
import { href, queueHref } from "../helpers/href";
import { useAction } from "../helpers/use-action";
import { RegenerateMany } from "../rewrite/regenerate-many";
import { Button, ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { ErrorNotice, Notice } from "../ui/notice";
import { ProgressBar } from "../ui/progress-bar";
import { SpotCheckBadge } from "./spot-check-list";
import { UndoAnswer } from "./undo-answer";

const FAILURES = {
  rewrites:
    "It has not shown a rate below the tolerance. Regenerate the batch, or read it worst first, and then check again.",
  misses:
    "Too many planted defects were missed for this reading to show a rate below the tolerance. Approvals by anyone who missed most of them were not kept. Go through the missed ones, and then check again.",
  "bad-actions":
    "It failed on the teacher’s bad actions, which no new rewrite would fix. Exclude those trajectories, or read the batch, and then check again.",
};

function meaning(check: SpotCheck, covered: number): string {
  const { status, plantedCount } = check;
  if (status === "passed")
    return `A dataset can now take ${plural(covered, "pending turn")} as audited. A rewrite that is added or replaced from now on is not covered.`;
  if (status === "failed") return FAILURES[causeOfFailure(check)];
  if (status === "stopped")
    return "It was stopped early, so it gives no bound on the defect rate. It counts as an attempt on this batch.";
  if (turnsLeft(check) === 0)
    return `Every turn has been answered. Finishing ${plantedCount > 0 ? "shows which were planted and " : ""}records the result, and cannot be undone.`;
  return cannotPass(check)
    ? "It can no longer pass. Stop now, or read the rest to measure the rate."
    : "Only blind answers count, and they become verdicts when it ends. A skipped turn stays open.";
}

export function SpotCheckResult({
  check,
  covered,
  recipes,
  reviewer,
  holders,
  hasAnswered,
}: {
  holders: Holder[];
  hasAnswered: boolean;
  reviewer: string;
  check: SpotCheck;
  covered: number;
  recipes: RecipeChoice[];
}) {
  const { id, status, batch, tolerance, sampleSize, plantedCount, allowedDefects, earlierIds, seed } = check;
  const left = turnsLeft(check);
  const free = left - holders.reduce((sum, { turns }) => sum + turns, 0);
  const cause = status === "failed" ? causeOfFailure(check) : null;
  const { selection } = batch;
  const router = useRouter();
  const { busy, error, run } = useAction();
  const [isRegenerating, setRegenerating] = useState(false);
  const end = (): void =>
    run(
      () => endSpotCheckAction(id),
      () => router.refresh(),
    );
  return (
    <Card aria-label="Result" className="space-y-3 p-4">
      <SpotCheckBadge status={status} />
      <h2 className="text-base font-semibold">{resultText(check)}.</h2>
      {status === "open" && <ProgressBar label="Answered" fraction={1 - left / turnsToRead(check)} />}
      <p>{meaning(check, covered)}</p>
      {status !== "stopped" && caveats(check).length > 0 && (
        <p className="text-muted">{caveats(check).join(". ")}.</p>
      )}
      {holders.length > 0 && (
        <Notice action={<Button onClick={() => router.refresh()}>Look again</Button>}>
          {holders.map(({ reviewer: name, turns }) => `${name} has ${formatCount(turns)}`).join(", and ")} of
          the remaining turns on screen. They are free again when that reviewer leaves the page.
        </Notice>
      )}
      <div className="flex flex-wrap gap-2">
        {status === "open" && left === 0 && (
          <Button data-needs="reviewer" autoFocus tone="primary" disabled={busy} onClick={end}>
            Finish
          </Button>
        )}
        {status === "open" && left > 0 && (
          <>
            {free > 0 && (
              <ButtonLink tone="primary" href={`/review?spot=${id}`}>
                Read the other {formatCount(free)}
              </ButtonLink>
            )}
            <Button data-needs="reviewer" disabled={busy} onClick={end}>
              {cannotPass(check) ? "Stop now" : "Give up, as an attempt"}
            </Button>
          </>
        )}
        {status === "open" && hasAnswered && <UndoAnswer spotCheck={id} reviewer={reviewer} />}
        {status === "passed" && (
          <ButtonLink tone="primary" href={href("/datasets", { ...selection, include: "audited" })}>
            Make a dataset
          </ButtonLink>
        )}
        {cause && (
          <>
            {cause === "rewrites" ? (
              <Button data-needs="admin" tone="primary" onClick={() => setRegenerating(true)}>
                Regenerate the batch…
              </Button>
            ) : (
              <ButtonLink tone="primary" href={href("/spot-checks", selection)}>
                Check again
              </ButtonLink>
            )}
            <ButtonLink href={queueHref({ selection, order: "worst" })}>Review worst first</ButtonLink>
          </>
        )}
      </div>
      <ErrorNotice error={error} />
      <p className="text-xs wrap-anywhere text-muted">
        Planned by {check.createdBy}: at most {plural(allowedDefects, "defect")} in {formatCount(sampleSize)},
        {plantedCount > 0 && ` with ${plannedCatches(plantedCount)} of ${plantedCount} planted ones caught,`}{" "}
        for a rate below {exactPercent(tolerance)}%. Flagged rewrites were{" "}
        {batch.withFlagged ? "included" : "left out"}. Attempt {earlierIds.length + 1} on this batch.
        {seed && ` Seed ${seed}.`}
      </p>
      {isRegenerating && (
        <RegenerateMany
          selection={{}}
          turns={{ spotCheck: id }}
          recipes={recipes}
          onClose={() => setRegenerating(false)}
        />
      )}
    </Card>
  );
}
