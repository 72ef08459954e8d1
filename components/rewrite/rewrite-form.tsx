"use client";

import { useState, type ReactNode, type SubmitEvent } from "react";
import { startRewriteAction } from "@/app/rewrite/actions";
import { plural } from "@/lib/platform/text/plural";
import type { RecipeChoice } from "@/lib/recipes/recipes";
import type { Estimate } from "@/lib/rewrite/job/estimate";
import type { RewriteRequestInput } from "@/lib/rewrite/job/rewrite-request";
import { parseQuery } from "@/lib/trajectory/selection/query";
import { narrowed, type Selection } from "@/lib/trajectory/selection/selection";
import { href } from "../helpers/href";
import { useForecast } from "../helpers/use-forecast";
import { useJobStart } from "../jobs/use-job-start";
import { Button, ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { Field, Input, Select, textIn } from "../ui/field";
import { Link } from "../ui/link";
import { ErrorNotice, Notice } from "../ui/notice";
import { BatchCheckbox } from "./batch-checkbox";
import { EstimateLine } from "./estimate-line";
import { JudgeFields, judgeSettings, proposedJudge, writersIn } from "./judge-fields";
import { PilotForm } from "./pilot-form";

interface Props {
  selection: Selection;
  recipes: RecipeChoice[];
  /** The recipes that the address names. */
  asked: { writerId?: number; judgeId?: number };
  /** Whether any provider has a key or a server. */
  hasProvider: boolean;
  /** The controls that choose the selection. */
  children: ReactNode;
}

export function RewriteForm({ selection, recipes, asked, hasProvider, children }: Props) {
  const writers = writersIn(recipes);
  const [judge, setJudge] = useState(proposedJudge(recipes, asked.judgeId));
  const { busy, error, start } = useJobStart();
  const [choices, setChoices] = useState<Omit<RewriteRequestInput, "selection">>({
    recipeId: (writers.find(({ id }) => id === asked.writerId) ?? writers[0])?.id ?? null,
    turns: "open",
    concurrency: 8,
  });
  const choose = (change: Partial<typeof choices>): void => setChoices({ ...choices, ...change });
  const { recipeId, turns, batch = false } = choices;
  const judging = recipeId === null ? undefined : judgeSettings(judge, recipeId);
  const request = { ...choices, ...judging, selection };
  const needsRecipe = recipeId === null && hasProvider;
  const recipeHref = (parameters: { from?: number; kind?: "judge" }): string =>
    href("/rewrite/recipe", { ...selection, recipe: recipeId, judge: judging?.judgeId, ...parameters });
  const withoutHeldOut = href("/rewrite", {
    ...narrowed(selection, parseQuery("-is:held-out")),
    recipe: asked.writerId,
    judge: asked.judgeId,
  });
  const { value: estimate, ...forecast } = useForecast<Estimate>("/api/rewrite-estimate", {
    ...request,
    maxCost: undefined,
  });

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const note = textIn(new FormData(event.currentTarget), "note") || undefined;
    start(() => startRewriteAction({ ...request, note }));
  }
  const number = (name: "limit" | "maxCost" | "concurrency") => ({
    type: "number",
    defaultValue: choices[name],
    onChange: ({ target }: { target: HTMLInputElement }) =>
      choose({ [name]: target.value ? Number(target.value) : undefined }),
  });

  return (
    <>
      <Card className="space-y-3 p-4">
        <h2 className="font-semibold">Whose turns, and who writes</h2>
        {children}
        {recipeId === null ? (
          <div className="flex items-center gap-4">
            <p className="flex-1 text-muted">
              {hasProvider
                ? "A recipe says which model writes, and with what instructions."
                : "No model is set up, so Filmroom can only draft by rule. Drafts quote the turn itself, cost nothing, and train only once approved. For real rewrites, make a recipe with a model."}
            </p>
            <ButtonLink tone={hasProvider ? "primary" : "plain"} href={recipeHref({})}>
              New recipe
            </ButtonLink>
          </div>
        ) : (
          <>
            <div className="flex gap-2">
              <Select
                aria-label="Recipe"
                className="flex-1"
                value={recipeId}
                onChange={({ target }) => choose({ recipeId: Number(target.value) })}
              >
                {writers.map(({ id, label, model }) => (
                  <option key={id} value={id}>
                    {label} ({model})
                  </option>
                ))}
              </Select>
              <ButtonLink href={recipeHref({ from: recipeId })}>Change it</ButtonLink>
              <ButtonLink href={recipeHref({})}>New recipe</ButtonLink>
            </div>
            <JudgeFields recipes={recipes} value={judge} onChange={setJudge} />
            <p className="text-xs text-muted">
              A rewrite that a rule or the judge faults is written again with the findings. The judge approves
              nothing.{" "}
              {typeof judge.judge === "number" && (
                <>
                  <Link className="link" href={recipeHref({ from: judge.judge })}>
                    Change this judge
                  </Link>
                  {" · "}
                </>
              )}
              <Link className="link" href={recipeHref({ kind: "judge" })}>
                New judge
              </Link>
            </p>
          </>
        )}
      </Card>
      {recipeId !== null && (
        <PilotForm selection={selection} recipeId={recipeId} judgeId={judging?.judgeId} recipes={writers} />
      )}
      {!needsRecipe && (
        <Card>
          <form onSubmit={submit} className="space-y-3 p-4">
            <h2 className="font-semibold">The full job</h2>
            {recipeId !== null && (
              <Field label="Turns" hint="It never replaces what a person has approved or edited.">
                <Select
                  value={typeof turns === "string" ? turns : "open"}
                  onChange={({ target }) => choose({ turns: target.value as "open" })}
                >
                  <option value="open">With no rewrite, or only an unreviewed draft</option>
                  <option value="rejected">Regenerate the rejected</option>
                  <option value="flagged">Regenerate the flagged</option>
                  <option value="unapproved">Regenerate all that are pending or rejected</option>
                </Select>
              </Field>
            )}
            {turns !== "open" && (
              <Field
                label="Note for the model"
                hint="It also gets each turn’s reject reason, note and findings."
              >
                <Input name="note" maxLength={2000} />
              </Field>
            )}
            <div className="grid grid-cols-3 gap-3">
              <Field label="At most, turns">
                <Input {...number("limit")} min={1} placeholder="All" />
              </Field>
              {recipeId !== null && (
                <Field label="At most, $">
                  <Input {...number("maxCost")} min={0} step="any" placeholder="No cap" />
                </Field>
              )}
              {recipeId !== null && (
                <Field label="Calls at once">
                  <Input {...number("concurrency")} min={1} max={256} />
                </Field>
              )}
            </div>
            {recipeId !== null && (
              <BatchCheckbox checked={batch} onChange={(checked) => choose({ batch: checked })} />
            )}
            {estimate?.model && <EstimateLine estimate={estimate.model} isBatch={batch} />}
            {estimate?.model && estimate.heldOutTurns > 0 && (
              <Notice tone="warn">
                This includes {plural(estimate.heldOutTurns, "turn")} of held-out runs, which no dataset
                trains on.{" "}
                <Link className="link" href={withoutHeldOut}>
                  Leave them out
                </Link>
              </Notice>
            )}
            <ErrorNotice error={error ?? forecast.error} />
            <Button type="submit" tone="primary" disabled={busy || forecast.isStale || !estimate?.turns}>
              {recipeId === null ? "Draft" : turns === "open" ? "Rewrite" : "Regenerate"}{" "}
              {estimate ? plural(estimate.turns, "turn") : "turns"}
            </Button>
          </form>
        </Card>
      )}
    </>
  );
}
