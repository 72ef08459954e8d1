"use client";

import { useState, type ReactNode, type SubmitEvent } from "react";
import { startRewriteAction } from "@/app/rewrite/actions";
import { plural } from "@/lib/platform/text/plural";
import type { OpenTurns } from "@/lib/rewrite/open-turns";
import type { Selection } from "@/lib/trajectory/selection";
import { useJobStart } from "../jobs/use-job-start";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { numberIn, textIn } from "../ui/field";
import { ErrorNotice } from "../ui/notice";
import { ModelFields, ProviderChoice, type Provider, type Providers } from "./provider-fields";

interface Props {
  selection: Selection;
  open: OpenTurns;
  providers: Providers;
  /** The controls that choose the selection. */
  children: ReactNode;
}

export function RewriteForm({ selection, open, providers, children }: Props) {
  const { busy, error, start } = useJobStart();
  const [provider, setProvider] = useState<Provider>(
    providers.anthropic.isSetUp ? "anthropic" : providers.openai.isSetUp ? "openai" : "offline",
  );
  const [limit, setLimit] = useState<number>();
  const turns = Math.min(limit ?? Infinity, open.unwritten + (provider === "offline" ? 0 : open.drafts));

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [input, output] = [numberIn(form, "inputPrice"), numberIn(form, "outputPrice")];
    const request = {
      selection,
      model:
        provider === "offline"
          ? null
          : { provider, model: textIn(form, "model"), baseUrl: textIn(form, "baseUrl") || undefined },
      price: input === undefined || output === undefined ? undefined : { input, output },
      concurrency: numberIn(form, "concurrency"),
      limit: numberIn(form, "limit"),
      maxCost: numberIn(form, "maxCost"),
    };
    start(() => startRewriteAction(request));
  }

  function choose(next: Provider): void {
    setProvider(next);
    setLimit(undefined);
  }

  return (
    <form
      onSubmit={submit}
      onChange={({ currentTarget }) =>
        currentTarget.elements.namedItem("limit") && setLimit(numberIn(new FormData(currentTarget), "limit"))
      }
      className="space-y-4"
    >
      <Card className="space-y-3 p-4">
        <h2 className="font-semibold">Whose turns</h2>
        {children}
        <p className="text-muted">
          {plural(open.unwritten, "turn")} with no rewrite
          {open.drafts > 0 &&
            `, and ${plural(open.drafts, "unreviewed rule-based draft")} that a model would replace`}
          . Nothing that a person has judged or edited is touched.
        </p>
      </Card>
      <Card className="space-y-4 p-4">
        <h2 className="font-semibold">Who writes</h2>
        <ProviderChoice providers={providers} chosen={provider} onChoose={choose} />
        {provider !== "offline" && (
          <ModelFields key={provider} provider={provider} defaults={providers[provider]} />
        )}
      </Card>
      <ErrorNotice error={error} />
      <Button type="submit" tone="primary" disabled={busy || turns === 0}>
        {provider === "offline" ? "Draft" : "Rewrite"} {plural(turns, "turn")}
      </Button>
    </form>
  );
}
