"use client";

import { useState, type ReactNode, type SubmitEvent } from "react";
import useSWR from "swr";
import { freezeDatasetAction, previewDatasetAction } from "@/app/datasets/actions";
import type { DatasetSettings, DatasetSettingsInput } from "@/lib/datasets/settings";
import { plural } from "@/lib/platform/text/plural";
import type { Selection } from "@/lib/trajectory/selection";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Checkbox, Field, Input, numberIn, Select, textIn } from "../ui/field";
import { ErrorNotice, Notice } from "../ui/notice";
import { useAction } from "../ui/use-action";

type Choices = Pick<
  DatasetSettings,
  "target" | "include" | "filterApprovals" | "weights" | "keepInvalid" | "keepSecrets"
>;

export function DatasetForm({
  selection,
  include,
  children,
}: {
  selection: Selection;
  include: Choices["include"];
  children: ReactNode;
}) {
  const { busy, error, run } = useAction();
  const [choices, setChoices] = useState<Choices>({
    target: "react",
    include,
    filterApprovals: false,
    weights: "uniform",
    keepInvalid: false,
    keepSecrets: false,
  });
  const choose = (change: Partial<Choices>): void => setChoices({ ...choices, ...change });
  const { data } = useSWR(
    { selection, ...choices },
    (settings: DatasetSettingsInput) => previewDatasetAction(settings),
    { keepPreviousData: true, dedupingInterval: 0 },
  );
  const preview = data?.ok ? data.value : undefined;

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const cut = {
      window: numberIn(form, "window"),
      stride: numberIn(form, "stride"),
      validation: numberIn(form, "validation"),
    };
    run(() =>
      freezeDatasetAction({ name: textIn(form, "name"), settings: { selection, ...choices, ...cut } }),
    );
  }

  return (
    <Card>
      <form onSubmit={submit} className="space-y-4 p-4">
        <h2 className="font-semibold">New dataset</h2>
        <Field label="Name" hint="A name that exists gets its next version.">
          <Input name="name" required maxLength={100} defaultValue="react-sft" />
        </Field>
        {children}
        <Field label="Train on">
          <Select
            value={choices.target}
            onChange={({ target }) =>
              choose(
                target.value === "react"
                  ? { target: "react", include: "approved" }
                  : { target: "original", include: "all" },
              )
            }
          >
            <option value="react">The rewrites: [Obs][Thought][Act]</option>
            <option value="original">The teacher’s original words</option>
          </Select>
        </Field>
        <Field label="Turns that carry loss" hint="The others stay in their samples as context.">
          <Select
            value={choices.include}
            onChange={({ target }) => choose({ include: target.value as Choices["include"] })}
          >
            <option value="approved">Approved</option>
            <option value="audited">Approved, and batches that passed a spot check</option>
            <option value="passing">Those, and unreviewed with no finding</option>
            <option value="all">All that can be trained on</option>
          </Select>
        </Field>
        <Field label="Sample weights">
          <Select
            value={choices.weights}
            onChange={({ target }) => choose({ weights: target.value as Choices["weights"] })}
          >
            <option value="uniform">All 1</option>
            <option value="quality">By each trajectory’s quality</option>
          </Select>
        </Field>
        <div className="grid grid-cols-3 gap-3">
          <Field label="Window, turns">
            <Input name="window" type="number" min={1} required defaultValue={6} />
          </Field>
          <Field label="Stride">
            <Input name="stride" type="number" min={1} required defaultValue={3} />
          </Field>
          <Field label="Validation share">
            <Input
              name="validation"
              type="number"
              min={0}
              max={0.99}
              step="any"
              required
              defaultValue={0.1}
            />
          </Field>
        </div>
        <Checkbox
          checked={choices.filterApprovals}
          onChange={(filterApprovals) => choose({ filterApprovals })}
        >
          Count the approval of a whole filter
        </Checkbox>
        <Checkbox checked={choices.keepInvalid} onChange={(keepInvalid) => choose({ keepInvalid })}>
          Keep rounds whose submission was invalid
        </Checkbox>
        <Checkbox checked={!choices.keepSecrets} onChange={(mask) => choose({ keepSecrets: !mask })}>
          Mask likely keys and tokens
        </Checkbox>
        <Notice tone={preview?.trainedTurns === 0 ? "warn" : "neutral"}>
          <span role="status">
            {!preview && "Counting…"}
            {preview &&
              (preview.trainedTurns > 0
                ? `${plural(preview.trainedTurns, "turn")} from ${plural(preview.trajectories, "trajectory")} will carry loss.`
                : "No turn would carry loss. Approve some rewrites, or include more.")}
            {preview &&
              preview.invalidTurns > 0 &&
              ` Left out: ${plural(preview.invalidTurns, "turn")} in rounds with an invalid submission.`}
          </span>
        </Notice>
        <ErrorNotice error={error} />
        <Button type="submit" tone="primary" disabled={busy || preview?.trainedTurns === 0}>
          Freeze and export
        </Button>
      </form>
    </Card>
  );
}
