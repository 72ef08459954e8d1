"use client";

import { useRouter } from "next/navigation";
import { Fragment, useState, type SubmitEvent } from "react";
import { saveRecipeAction } from "@/app/rewrite/actions";
import type { Provider } from "@/lib/platform/llm/model";
import type { ProviderStatus } from "@/lib/platform/llm/providers";
import type { RecipeKind, RecipeSettings } from "@/lib/recipes/recipes";
import type { Selection } from "@/lib/trajectory/selection/selection";
import { href } from "../helpers/href";
import { useAction } from "../helpers/use-action";
import { PROVIDER_NAMES } from "../settings/provider-form";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { CONTROL, Field, Input, numberIn, Select, textIn } from "../ui/field";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { JudgeExamples } from "./judge-examples";

interface Props {
  start: RecipeSettings & { name: string; kind: RecipeKind };
  providers: ProviderStatus[];
  efforts: readonly NonNullable<RecipeSettings["reasoningEffort"]>[];
  /** The page to come back to, with the saved recipe chosen. */
  back: { path: string; parameters: Selection & { recipe?: number; judge?: number } };
}

export function RecipeForm({ start, providers, efforts, back }: Props) {
  const { kind } = start;
  const [examples, setExamples] = useState(start.examples);
  const router = useRouter();
  const { busy, error, run } = useAction();
  const [provider, setProvider] = useState(start.provider);
  const [startPrice, setStartPrice] = useState(start.price);
  const [hasPrice, setHasPrice] = useState(!!start.price);
  const status = providers.find((one) => one.provider === provider);

  /** A price belongs to its model, so another model starts without one. */
  function changeModel(model: string): void {
    const price = model.trim() === start.model ? start.price : undefined;
    if (price === startPrice) return;
    setStartPrice(price);
    setHasPrice(!!price);
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [input, output, historyTurns, maxTokens, temperature, topP] = [
      "input",
      "output",
      "historyTurns",
      "maxTokens",
      "temperature",
      "topP",
    ].map((name) => numberIn(form, name));
    const price =
      input === undefined || output === undefined
        ? undefined
        : { input, output, cachedInput: numberIn(form, "cachedInput") };
    const reasoningEffort = efforts.find((effort) => effort === textIn(form, "reasoningEffort"));
    const texts = {
      model: textIn(form, "model"),
      baseUrl: textIn(form, "baseUrl") || undefined,
      instructions: textIn(form, "instructions"),
    };
    const settings = {
      provider,
      ...texts,
      price,
      historyTurns,
      maxTokens,
      temperature,
      topP,
      reasoningEffort,
      examples,
    };
    run(
      () => saveRecipeAction({ name: textIn(form, "name"), kind, settings }),
      (id) =>
        router.push(href(back.path, { ...back.parameters, [kind === "judge" ? "judge" : "recipe"]: id })),
    );
  }

  const decimal = { type: "number", min: 0, step: "any" };
  const priced = {
    ...decimal,
    required: hasPrice,
    onChange: ({ target }: { target: HTMLInputElement }) =>
      setHasPrice(["input", "output"].some((name) => target.form && new FormData(target.form).get(name))),
  };
  return (
    <Card>
      <form onSubmit={submit} className="space-y-4 p-4">
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label="Name" hint="A name that exists gets its next version.">
            <Input name="name" required maxLength={200} defaultValue={start.name} />
          </Field>
          <Field
            label="Provider"
            hint={
              <>
                {status?.keyFrom ? `Its key is from ${status.keyFrom}.` : "It has no key."}{" "}
                <Link className="link" href="/settings">
                  Settings
                </Link>
              </>
            }
          >
            <Select value={provider} onChange={({ target }) => setProvider(target.value as Provider)}>
              {providers.map((one) => (
                <option key={one.provider} value={one.provider}>
                  {PROVIDER_NAMES[one.provider]}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Model">
            <Input
              name="model"
              required
              defaultValue={start.model}
              onChange={({ target }) => changeModel(target.value)}
            />
          </Field>
          <Field label="Base URL" hint="Only for another server than the provider’s. It gets no key.">
            <Input name="baseUrl" type="url" defaultValue={start.baseUrl} placeholder={status?.baseUrl} />
          </Field>
        </div>
        <div className="grid grid-cols-3 gap-3">
          {kind === "writer" && (
            <Field label="Turns of history">
              <Input
                name="historyTurns"
                type="number"
                min={1}
                max={50}
                required
                defaultValue={start.historyTurns}
              />
            </Field>
          )}
          <Field label="Reasoning effort">
            <Select name="reasoningEffort" defaultValue={start.reasoningEffort}>
              <option value="">Not sent</option>
              {efforts.map((effort) => (
                <option key={effort}>{effort}</option>
              ))}
            </Select>
          </Field>
          <Field label="Temperature">
            <Input
              name="temperature"
              {...decimal}
              max={2}
              placeholder="Not sent"
              defaultValue={start.temperature}
            />
          </Field>
          <Field label="Top-p">
            <Input name="topP" {...decimal} max={1} placeholder="Not sent" defaultValue={start.topP} />
          </Field>
          <Field label="Most output tokens">
            <Input
              name="maxTokens"
              type="number"
              min={16}
              max={20000}
              required
              defaultValue={start.maxTokens}
            />
          </Field>
          <Fragment key={String(!!startPrice)}>
            <Field label="$ a million tokens in" hint="Optional. Built in for Claude Sonnet only.">
              <Input name="input" {...priced} defaultValue={startPrice?.input} />
            </Field>
            <Field label="$ a million tokens out">
              <Input name="output" {...priced} defaultValue={startPrice?.output} />
            </Field>
            <Field label="$ a million cached tokens">
              <Input
                name="cachedInput"
                {...decimal}
                placeholder="The model’s usual"
                defaultValue={startPrice?.cachedInput}
              />
            </Field>
          </Fragment>
        </div>
        <Field
          label="Instructions"
          hint={
            kind === "judge"
              ? "The system prompt. Filmroom adds the examples and the form of the reply."
              : "The system prompt. The task, history, thought and command follow it."
          }
        >
          <textarea
            name="instructions"
            required
            rows={20}
            defaultValue={start.instructions}
            className={`${CONTROL} py-2 text-xs leading-relaxed`}
          />
        </Field>
        {kind === "judge" && <JudgeExamples examples={examples ?? []} onChange={setExamples} />}
        <ErrorNotice error={error} />
        <Button type="submit" tone="primary" disabled={busy}>
          Save the {kind === "judge" ? "judge" : "recipe"}
        </Button>
      </form>
    </Card>
  );
}
