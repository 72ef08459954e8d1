"use client";

import { useRouter } from "next/navigation";
import type { FormEvent } from "react";
import { makeNextRoundAction } from "@/app/results/tasks/actions";
import type { NextRoundRequest } from "@/lib/results/tasks/comparison";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { Field, Input, textIn } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

export function MakeNextRound({ request, name }: { request: Omit<NextRoundRequest, "name">; name: string }) {
  const router = useRouter();
  const { busy, error, run } = useAction();
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const chosen = textIn(new FormData(event.currentTarget), "name");
    run(
      () => makeNextRoundAction({ ...request, name: chosen }),
      (id) => router.push(`/collections/${id}`),
    );
  }
  return (
    <form onSubmit={submit} className="flex flex-wrap items-end gap-2">
      <ErrorNotice error={error} />
      <Field label="Collection">
        <Input name="name" defaultValue={name} required />
      </Field>
      <Button type="submit" tone="primary" disabled={busy}>
        Make the collection
      </Button>
    </form>
  );
}
