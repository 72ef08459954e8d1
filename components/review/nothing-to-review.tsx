import { formatCount, plural } from "@/lib/platform/text/plural";
import type { EmptyQueue } from "@/lib/review/queue/empty-queue";
import type { Queue } from "@/lib/review/queue/queue";
import { href, queueHref } from "../helpers/href";
import { ButtonLink } from "../ui/button";
import { EmptyState } from "../ui/empty-state";
import { EmptyQueueControls } from "./empty-queue-controls";

interface Props {
  queue: Queue;
  /** The queue's filter in words, if it has one. */
  filter: string | null;
  facts: EmptyQueue;
  reviewer: string;
}

export function NothingToReview({ queue, filter, facts, reviewer }: Props) {
  const actions = (
    <>
      {nextSteps(queue, facts).map(({ label, to }, position) => (
        <ButtonLink key={to} tone={position === 0 ? "primary" : "plain"} href={to}>
          {label}
        </ButtonLink>
      ))}
      <EmptyQueueControls {...{ queue, reviewer }} />
    </>
  );
  return (
    <EmptyState title="Nothing is waiting for review" actions={actions}>
      {why(queue, facts)}
      {filter && <span className="mt-1 block wrap-anywhere">This queue’s filter is {filter}.</span>}
    </EmptyState>
  );
}

function why({ order }: Queue, { selected, everywhere, excluded, held, holders, secondShare }: EmptyQueue) {
  const { trajectories, pending, approved, bulk, rejected, disputed, unwritten } = selected;
  if (held > 0) {
    const who = holders.length > 0 ? new Intl.ListFormat("en").format(holders) : "another reviewer";
    return `The last ${held === 1 ? "turn" : plural(held, "turn")} in this queue ${held === 1 ? "is" : "are"} open with ${who}. What they leave comes back here.`;
  }
  if (everywhere.trajectories === 0) return "No trajectories have been imported.";
  if (trajectories === 0) return "The filter matches no trajectory.";
  if (excluded === trajectories)
    return `Only excluded trajectories are here (${formatCount(excluded)}), and those enter no queue.`;
  if (order === "disputed") return "No two reviewers disagree on a turn here.";
  if (order === "second") {
    return secondShare === 0
      ? "Second opinions are switched off. An admin can set their share on the Team page."
      : "No turn that someone else has read needs your second opinion.";
  }
  if (pending > 0)
    return `No pending turn matches the filter, though its trajectories have ${plural(pending, "other")}.`;
  if (approved + rejected + disputed === 0) {
    return unwritten > 0
      ? `Nothing has been rewritten yet: ${plural(unwritten, "turn")} could be.`
      : "No turn here ran a command, so there is nothing to rewrite.";
  }
  const counts = [
    `${formatCount(approved)} approved${bulk > 0 ? ` (${formatCount(bulk)} in bulk)` : ""}`,
    `${formatCount(rejected)} rejected`,
    ...(disputed > 0 ? [`${formatCount(disputed)} disputed`] : []),
  ];
  return `Every rewrite here has a verdict: ${counts.join(", ")}.`;
}

/** The most useful first. */
function nextSteps({ selection, order }: Queue, { selected, everywhere, held, secondShare }: EmptyQueue) {
  const { trajectories, approved, disputed, unwritten } = selected;
  const takesPending = order === "trajectory" || order === "worst";
  const elsewhere = everywhere.pending - (takesPending ? held : 0);
  const steps = [
    elsewhere > 0 && {
      label: `Review ${plural(elsewhere, "other turn")}`,
      to: queueHref({ selection: {}, order: takesPending ? order : "trajectory" }),
    },
    disputed > 0 &&
      order !== "disputed" && {
        label: `Settle ${plural(disputed, "disagreement")}`,
        to: queueHref({ selection, order: "disputed" }),
      },
    order === "second" && secondShare === 0 && { label: "Open Team", to: "/team" },
    approved > 0 && { label: "Export the approved set", to: href("/datasets", selection) },
    unwritten > 0 && { label: `Rewrite ${plural(unwritten, "turn")}`, to: href("/rewrite", selection) },
    everywhere.trajectories === 0
      ? { label: "Import", to: "/import" }
      : { label: "Browse", to: href("/trajectories", trajectories > 0 ? selection : {}) },
  ];
  return steps.filter((step) => step !== false);
}
