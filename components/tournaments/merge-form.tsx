"use client";

import { mergeNamesAction, unmergeNameAction } from "@/app/tournaments/actions";
import { inEveryExperiment } from "@/lib/results/tournaments/tournament";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Field, Select, textIn } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

export function MergeForm({ models, merges }: { models: string[]; merges: [name: string, into: string][] }) {
  const { busy, error, run } = useAction();
  const select = (name: string, label: string) => (
    <Field label={label}>
      <Select name={name} required className="w-60">
        <option value="">Choose…</option>
        {models.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </Select>
    </Field>
  );
  return (
    <Card aria-label="Names" data-needs={merges.length > 0 ? undefined : "reviewer"}>
      <CardTitle title="Names">Merge two names of one model. No result is changed</CardTitle>
      <div className="space-y-3 border-t p-3">
        <form
          data-needs="reviewer"
          className="flex flex-wrap items-end gap-3"
          action={(form) =>
            run(() => mergeNamesAction({ name: textIn(form, "name"), into: textIn(form, "into") }))
          }
        >
          {select("name", "This name")}
          {select("into", "Is the same model as")}
          <Button type="submit" disabled={busy}>
            Merge
          </Button>
        </form>
        <ErrorNotice error={error} />
        {merges.map(([name, into]) => (
          <p key={name} className="flex items-center gap-2">
            {name} counts as {into}
            <Button
              data-needs="reviewer"
              tone="quiet"
              aria-label={`Separate ${name}`}
              disabled={busy}
              onClick={() => run(() => unmergeNameAction(name))}
            >
              Separate
            </Button>
          </p>
        ))}
      </div>
    </Card>
  );
}

/** Labels that several experiments of a score table use, and that are rated apart until someone merges them. */
export function SharedLabels({ labels }: { labels: string[] }) {
  const { busy, error, run } = useAction();
  if (labels.length === 0) return null;
  return (
    <Card aria-label="Shared labels" className="space-y-2 p-3">
      <p>A label can mean another model in each experiment, so these are rated apart: {labels.join(", ")}.</p>
      <div data-needs="reviewer" className="flex flex-wrap gap-2">
        {labels.map((label) => (
          <Button
            key={label}
            disabled={busy}
            onClick={() => run(() => mergeNamesAction({ name: inEveryExperiment(label), into: label }))}
          >
            {label} is one model
          </Button>
        ))}
      </div>
      <ErrorNotice error={error} />
    </Card>
  );
}
