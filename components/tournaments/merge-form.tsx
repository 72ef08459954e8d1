"use client";

import { mergeNamesAction, unmergeNameAction } from "@/app/tournaments/actions";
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
      <CardTitle title="Names">
        Merge the names of one model. If one label stands for several, as “SFT” may, rename it on each
        tournament’s page
      </CardTitle>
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
