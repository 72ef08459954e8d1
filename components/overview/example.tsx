"use client";

import { deleteCollectionAction, loadExampleAction } from "@/app/actions";
import { useJobStart } from "../jobs/use-job-start";
import { Button } from "../ui/button";
import { ErrorNotice, Notice } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function ExampleNotice({ name }: { name: string }) {
  const { busy, error, run } = useAction();
  const remove = (
    <Button data-needs="admin" disabled={busy} onClick={() => run(() => deleteCollectionAction(name))}>
      Remove the example
    </Button>
  );
  return (
    <>
      <Notice tone="accent" action={remove}>
        <strong className="font-semibold">{name}</strong> is here to try things on. Its runs and rewrites are
        model-written, and ten rewrites are flawed on purpose. The commands really ran, the scores come from a
        stand-in engine, and the costs are invented.
      </Notice>
      <ErrorNotice error={error} />
    </>
  );
}

export function LoadExampleButton() {
  const { busy, error, start } = useJobStart();
  return (
    <>
      <Button data-needs="reviewer" disabled={busy} onClick={() => start(loadExampleAction)}>
        Load the example
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}
