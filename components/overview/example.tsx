"use client";

import { useState } from "react";
import { loadExampleAction, removeExampleAction } from "@/app/actions";
import type { ExampleRemoval } from "@/lib/import/example/remove-example";
import { plural } from "@/lib/platform/text/plural";
import { useAction } from "../helpers/use-action";
import { useJobStart } from "../jobs/use-job-start";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { ErrorNotice, Notice } from "../ui/notice";
import { Stats } from "../ui/stat";

export function ExampleNotice({ collections }: { collections: string[] }) {
  const [name, isOne] = [collections.join(" and "), collections.length === 1];
  const { busy, error, run } = useAction();
  const [toConfirm, setToConfirm] = useState<ExampleRemoval | null>(null);
  const remove = (
    <Button
      data-needs="admin"
      disabled={busy}
      onClick={() => run(() => removeExampleAction({ confirmed: false }), setToConfirm)}
    >
      {isOne ? "Remove the example" : "Remove the examples"}
    </Button>
  );
  return (
    <>
      <Notice tone="accent" action={remove}>
        <strong className="font-semibold">{name}</strong> {isOne ? "is" : "are"} here to try things on. The
        runs and rewrites are model-written, and some are flawed on purpose. The commands really ran, and the
        models are invented.
      </Notice>
      <ErrorNotice error={error} />
      {toConfirm && <ConfirmRemoval name={name} removal={toConfirm} onClose={() => setToConfirm(null)} />}
    </>
  );
}

function ConfirmRemoval({
  name,
  removal,
  onClose,
}: {
  name: string;
  removal: ExampleRemoval;
  onClose: () => void;
}) {
  const { busy, error, run } = useAction();
  return (
    <Dialog title="Remove the example?" onClose={onClose}>
      <p>This permanently deletes the example’s trajectories, and any work that was done on them:</p>
      <Stats
        className="gap-x-6!"
        stats={[
          ["Trajectories", removal.trajectories],
          ["Added rewrites", removal.rewrites],
          ["Verdicts", removal.verdicts],
          ["Comments", removal.comments],
        ]}
      />
      <p className="text-muted">
        {removal.kept > 0 &&
          `Kept, since you imported or chose them: ${plural(removal.kept, "trajectory")} now in ${name}. `}
        Frozen datasets stay exactly as they are.
      </p>
      <ErrorNotice error={error} />
      <div className="flex gap-2">
        <Button onClick={onClose}>Keep it</Button>
        <Button
          tone="danger"
          disabled={busy}
          onClick={() => run(() => removeExampleAction({ confirmed: true }), onClose)}
        >
          {busy ? "Removing…" : "Remove"}
        </Button>
      </div>
    </Dialog>
  );
}

export function LoadExampleButtons() {
  const { busy, error, start } = useJobStart();
  return (
    <>
      <Button
        data-needs="reviewer"
        disabled={busy}
        onClick={() => start(() => loadExampleAction("bug-fixes"))}
      >
        Load the example
      </Button>
      <Button
        data-needs="reviewer"
        tone="quiet"
        disabled={busy}
        onClick={() => start(() => loadExampleAction("battlesnake"))}
      >
        Load the CodeClash example
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}
