"use client";

import { useRouter } from "next/navigation";
import { plural } from "@/lib/platform/text/plural";
import type { Totals } from "@/lib/trajectory/count-turns";
import type { Selection } from "@/lib/trajectory/selection";
import { ButtonLink } from "../ui/button";
import { EmptyState } from "../ui/empty-state";
import { href, reviewHref } from "../ui/href";
import { KeyButton } from "./key-button";
import { useKeys, type Handlers } from "./keys";
import { undoStack } from "./undo-stack";
import { undoElsewhere } from "./verdicts";

export function NothingToReview({ selection, counts }: { selection: Selection; counts: Totals }) {
  const router = useRouter();
  const { trajectories, approved, rejected, unwritten } = counts;
  // The verdict that emptied the queue can still be taken back.
  const undo = async (): Promise<void> => {
    const last = undoStack.pop();
    if (!last) return;
    await undoElsewhere(last);
    router.push(reviewHref(selection, last.trajectoryId, last.turnIndex));
  };
  const handlers: Handlers = { undo: () => void undo() };
  useKeys(handlers);

  const actions = (
    <>
      {approved > 0 && (
        <ButtonLink tone="primary" href={href("/datasets", selection)}>
          Export the approved set
        </ButtonLink>
      )}
      {unwritten > 0 && (
        <ButtonLink tone={approved > 0 ? "plain" : "primary"} href={href("/rewrite", selection)}>
          Rewrite {plural(unwritten, "turn")}
        </ButtonLink>
      )}
      {trajectories > 0 ? (
        <ButtonLink href={href("/trajectories", selection)}>Browse</ButtonLink>
      ) : (
        <ButtonLink href="/import">Import</ButtonLink>
      )}
      {undoStack.length > 0 && (
        <KeyButton name="undo" handlers={handlers} tone="quiet">
          Undo
        </KeyButton>
      )}
    </>
  );
  return (
    <EmptyState title="Nothing is waiting for review" actions={actions}>
      {approved + rejected > 0
        ? `${plural(approved, "turn")} approved, and ${rejected} rejected.`
        : "Turns come here once they have a rewrite."}
    </EmptyState>
  );
}
