"use client";

import { useRouter } from "next/navigation";
import { useState, type ReactNode, type SubmitEvent } from "react";
import { startSpotCheckAction } from "@/app/spot-checks/actions";
import { exactPercent, percent } from "@/lib/platform/text/percent";
import { plural } from "@/lib/platform/text/plural";
import { confidenceText, turnsToRead } from "@/lib/review/spot-checks/result";
import type { Preview } from "@/lib/review/spot-checks/start-spot-check";
import { PLANNED_CATCH_RATE } from "@/lib/stats/spot-check";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { href, reviewHref } from "../helpers/href";
import { useAction } from "../helpers/use-action";
import { useForecast } from "../helpers/use-forecast";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Checkbox, Field, Input } from "../ui/field";
import { Link } from "../ui/link";
import { ErrorNotice, Notice } from "../ui/notice";

// The default plan allows the most defects while reading no more than this share of the batch.
const MAX_DEFAULT_SAMPLE_SHARE = 0.5;

export function SpotCheckForm({ selection, children }: { selection: Selection; children: ReactNode }) {
  const router = useRouter();
  const { busy, error, run } = useAction();
  const [{ rate, withFlagged, allowed }, setChoices] = useState<{
    rate: string;
    withFlagged: boolean;
    allowed?: number;
  }>({ rate: "5", withFlagged: false });
  const choose = (change: object): void => setChoices((choices) => ({ ...choices, ...change }));
  const proposal = { batch: { selection, withFlagged }, tolerance: Number(rate) / 100 };
  const preview = useForecast<Preview>("/api/spot-check-preview", proposal);
  const { batchSize = 0, alpha = 0, plans = [], earlier = [] } = preview.value ?? {};
  const { leastToRead = 0, suggestedTolerance, modelCopies = 0 } = preview.value ?? {};
  const plan =
    plans.find(({ allowedDefects }) => allowedDefects === allowed) ??
    plans.findLast((one) => turnsToRead(one) <= batchSize * MAX_DEFAULT_SAMPLE_SHARE) ??
    plans[0];
  const open = earlier.find(({ status }) => status === "open");

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (plan && !preview.isStale)
      run(
        () => startSpotCheckAction({ ...proposal, allowedDefects: plan.allowedDefects }),
        (id) => router.push(`/review?spot=${id}`),
      );
  }
  return (
    <Card>
      <form onSubmit={submit} className="space-y-4 p-4">
        <h2 className="font-semibold">New spot check</h2>
        <p className="text-muted">
          Read a small random sample, blind, to bound the defect rate of the rewrites that nobody has read.
          Flawed copies are planted among them, so that the bound allows for what you miss. If it passes, a
          dataset can take the whole batch.
        </p>
        {children}
        <Checkbox checked={withFlagged} onChange={(checked) => choose({ withFlagged: checked })}>
          Include rewrites that a check has flagged
        </Checkbox>
        <Field
          label="Tolerable defect rate, %"
          hint="A defect is a rewrite that you reject or correct. A bad action is counted apart."
        >
          <Input
            type="number"
            min={0.1}
            max={50}
            step="any"
            required
            className="w-28"
            value={rate}
            onChange={({ target }) => choose({ rate: target.value })}
          />
        </Field>
        {preview.value && batchSize === 0 && (
          <Notice tone="warn">
            No unread rewrite here needs a spot check. Rule-based drafts are left out, since they train only
            once approved.
          </Notice>
        )}
        {batchSize > 0 && plans.length === 0 && (
          <Notice
            tone="warn"
            action={
              suggestedTolerance && (
                <Button onClick={() => choose({ rate: `${exactPercent(suggestedTolerance)}` })}>
                  Use {exactPercent(suggestedTolerance)}%
                </Button>
              )
            }
          >
            That rate takes {plural(leastToRead, "turn")} to show, and this batch has {batchSize}. Raise the
            rate, or{" "}
            <Link className="link" href={reviewHref(selection)}>
              review them all
            </Link>
            .
          </Notice>
        )}
        {plan && (
          <fieldset className="space-y-1.5 tabular-nums">
            <legend className="pb-1.5 text-xs font-medium">
              For a batch of {plural(batchSize, "turn")}, at {confidenceText(alpha)} confidence
            </legend>
            {plans.map((one) => (
              <label key={one.allowedDefects} className="flex items-center gap-2">
                <input
                  type="radio"
                  name="plan"
                  className="accent-solid"
                  checked={one === plan}
                  onChange={() => choose({ allowed: one.allowedDefects })}
                />
                Read {turnsToRead(one)}, {one.plantedCount} of them planted, and allow{" "}
                {plural(one.allowedDefects, "defect")}.
                <span className="text-muted">Chance of a pass: {percent(one.passChance)}.</span>
              </label>
            ))}
            <p className="pt-1 text-xs text-muted">
              The chances are for a batch with {exactPercent(proposal.tolerance / 5)}% defects, and readers
              who catch {percent(PLANNED_CATCH_RATE)} of defects.{" "}
              {modelCopies >= plan.plantedCount ? (
                "A model wrote the flawed copies that will be planted."
              ) : (
                <>
                  {modelCopies === 0 ? "The" : "Some"} planted copies will be mechanical. A model writes
                  subtler ones when you{" "}
                  <Link className="link" href={href("/checks", selection)}>
                    measure the checks
                  </Link>{" "}
                  first.
                </>
              )}
            </p>
          </fieldset>
        )}
        {earlier.length > 0 && (
          <Notice tone="warn">
            {open ? (
              <Link className="link" href={`/spot-checks/${open.id}`}>
                Spot check {open.id} is open on this batch. Finish or stop it first.
              </Link>
            ) : (
              `This batch has had ${plural(earlier.length, "attempt")}. Each one halves the allowed chance of a false pass, and is shown with the result.`
            )}
          </Notice>
        )}
        <ErrorNotice error={error ?? preview.error} />
        <Button type="submit" tone="primary" disabled={busy || !plan || open !== undefined}>
          {plan ? `Draw ${plural(turnsToRead(plan), "turn")}` : "Draw the sample"}
        </Button>
      </form>
    </Card>
  );
}
