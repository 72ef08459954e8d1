"use client";

import type { SubmitEvent } from "react";
import { raiseCapAction } from "@/app/jobs/actions";
import { dollars, exactDollars } from "../helpers/format";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { Input, numberIn } from "../ui/field";
import { Notice } from "../ui/notice";

export function RaiseCap({ jobId, cap, reserved }: { jobId: string; cap: number; reserved: number }) {
  const { busy, error, run } = useAction();
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const maxCost = numberIn(new FormData(event.currentTarget), "cap") ?? cap;
    run(() => raiseCapAction({ id: jobId, maxCost }));
  }
  const form = (
    <form data-needs="admin" onSubmit={submit} className="flex gap-2">
      <Input
        name="cap"
        aria-label="New cap, $"
        type="number"
        min={cap}
        step="any"
        required
        defaultValue={2 * cap}
        className="w-24"
      />
      <Button type="submit" disabled={busy}>
        Raise the cap and go on
      </Button>
    </form>
  );
  return (
    <Notice tone="warn" action={form}>
      {error ??
        `One more call could have passed the cap of ${exactDollars(cap)}. Each is counted at its most until it returns: the whole prompt, and the recipe’s most output tokens.`}
      {!error &&
        reserved > 0 &&
        ` ${dollars(reserved)} is set aside for calls that were dropped, and may have been charged for.`}
    </Notice>
  );
}
