"use client";

import { useState, type SubmitEvent } from "react";
import { saveCoefficientsAction } from "@/app/settings/actions";
import { DEFAULT_COEFFICIENTS, type Coefficients } from "@/lib/behavior/quality";
import { useJobStart } from "../jobs/use-job-start";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Input } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

const LABELS: Record<keyof Coefficients, string> = {
  baseQuality: "Quality to start from",
  checkedQuality: "Quality for checked edits",
  uncheckedQuality: "Quality lost for unchecked edits",
  submitQuality: "Quality for a check before submitting",
  qualityWeight: "Weight for quality",
  checkedWeight: "Weight for checked edits",
  uncheckedWeight: "Weight lost for unchecked edits",
  leastWeight: "Least weight",
  mostWeight: "Most weight",
};

export function CoefficientsForm({ coefficients }: { coefficients: Coefficients }) {
  const { busy, error, start } = useJobStart();
  const [shown, setShown] = useState({ values: coefficients, resets: 0 });

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget)].map(([name, value]) => [name, Number(value)]);
    start(() => saveCoefficientsAction(Object.fromEntries(typed) as Coefficients));
  }

  const field = (name: keyof Coefficients) => (
    <Input
      name={name}
      aria-label={LABELS[name]}
      title={LABELS[name]}
      type="number"
      min={0}
      step="any"
      required
      defaultValue={shown.values[name]}
      className="w-18 px-1.5!"
    />
  );
  return (
    <Card>
      <form key={shown.resets} onSubmit={submit} className="space-y-3 p-4">
        <h2 className="font-semibold">Quality and weight</h2>
        <p className="text-muted">
          c is the share of a trajectory’s edits that a check follows before the next submit, and u is the
          rest. s is the share of its submits that have any check before them. Frozen datasets keep the
          weights that they had.
        </p>
        <div className="space-y-2 font-mono text-xs *:flex *:flex-wrap *:items-center *:gap-1.5">
          <p>
            q = {field("baseQuality")} + {field("checkedQuality")} c − {field("uncheckedQuality")} u +{" "}
            {field("submitQuality")} s, kept from 0 to 1
          </p>
          <p>
            w = 1 + {field("qualityWeight")} (q − 0.5) + {field("checkedWeight")} c −{" "}
            {field("uncheckedWeight")} u, kept from {field("leastWeight")} to {field("mostWeight")}
          </p>
        </div>
        <ErrorNotice error={error} />
        <div className="flex gap-2">
          <Button type="submit" tone="primary" disabled={busy}>
            Save and re-score
          </Button>
          <Button onClick={() => setShown({ values: DEFAULT_COEFFICIENTS, resets: shown.resets + 1 })}>
            Fill in the defaults
          </Button>
        </div>
      </form>
    </Card>
  );
}
