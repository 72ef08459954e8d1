import { ArrowRight } from "lucide-react";
import type { Role } from "@/lib/platform/auth/roles";
import { plural } from "@/lib/platform/text/plural";
import type { Evaluation } from "@/lib/results/tasks/training-data";
import type { TrainingRun } from "@/lib/training/read-runs";
import { rewrittenCount } from "@/lib/trajectory/model/status";
import type { Totals } from "@/lib/turns/count-turns";
import { mayOpen } from "../helpers/href";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";

// Fewer than this are quicker to read than to sample.
const MIN_TURNS_FOR_SPOT_CHECK = 50;

interface Props {
  totals: Totals;
  /** The latest dataset, and the training runs on it. */
  frozen?: { id: string; name: string };
  runs: Pick<TrainingRun, "id" | "status">[];
  /** Of the latest training run that finished. */
  evaluation?: Evaluation;
  /** A collection has been made from others. */
  hasChosen: boolean;
  hasTournaments: boolean;
}

interface Suggestion {
  href: string;
  label: string;
  what: string;
  why: string;
  /** Another way on. */
  or?: { href: string; label: string };
}

function nextStep({ totals, frozen, runs, evaluation, hasChosen, hasTournaments }: Props): Suggestion {
  const { pending, flagged, disputed, unwritten, approved, audited } = totals;
  const finished = runs.find(({ status }) => status === "done");
  const underWay = runs.find(({ status }) => ["queued", "running", "waiting"].includes(status));
  if (flagged > 0) {
    return {
      href: "/review?queue=worst",
      label: "Start reviewing",
      what: `Review ${plural(flagged, "flagged rewrite")}, worst first`,
      why:
        pending - audited - flagged >= MIN_TURNS_FOR_SPOT_CHECK
          ? "Then a spot check can cover the rest."
          : "A check or the judge found a problem in each.",
    };
  }
  if (disputed > 0) {
    return {
      href: "/review?queue=disputed",
      label: "Settle them",
      what: `Settle ${plural(disputed, "disagreement")}`,
      why: "Until then, those turns are not trained on.",
    };
  }
  if (pending - audited >= MIN_TURNS_FOR_SPOT_CHECK) {
    return {
      href: "/spot-checks",
      label: "Spot check",
      what: `Estimate the defect rate of ${plural(pending - audited, "unread rewrite")}`,
      why: "A small blind sample gives an upper limit on how many are faulty.",
    };
  }
  if (frozen && underWay) {
    return {
      href: `/training/${underWay.id}`,
      label: "Open the training run",
      what: `Follow the training on ${frozen.name}`,
      why: "Its page shows the loss, and then the adapter.",
    };
  }
  if (frozen && finished && evaluation?.tasks) {
    return {
      href: `/results/tasks?first=${encodeURIComponent(evaluation.model)}`,
      label: "Its results",
      what: `Compare the adapter of ${frozen.name} with its base`,
      why: "See what it gained and lost, and collect the next round from what it failed.",
    };
  }
  if (frozen && finished && hasTournaments) {
    return {
      href: `/training/${finished.id}/play`,
      label: "Play",
      what: `Play a tournament with the adapter of ${frozen.name}`,
      why: "Its results say whether the training worked.",
    };
  }
  if (frozen && finished) {
    return {
      href: "/import",
      label: "Import its runs",
      what: `Evaluate the adapter of ${frozen.name}`,
      why: "Run it and its base on tasks that it was not trained on, and import the runs with their reports.",
      or: { href: `/training/${finished.id}`, label: "Get the adapter" },
    };
  }
  if (frozen) {
    return {
      href: `/training?dataset=${frozen.id}`,
      label: "Train",
      what: `Train an adapter on ${frozen.name}`,
      why: "Or export it for a trainer of your own.",
      or: { href: `/datasets/${frozen.id}`, label: "Open the dataset" },
    };
  }
  if (audited > 0) {
    return {
      href: "/datasets?include=audited",
      label: "Create a dataset",
      what: `Export ${plural(approved + audited, "approved or audited turn")}`,
      why: "A spot check has passed.",
    };
  }
  if (pending > 0) {
    return {
      href: "/review?queue=trajectory",
      label: "Start reviewing",
      what: `Review ${plural(pending, "pending rewrite")}`,
      why: "Check that each says something, and only what the agent had seen.",
    };
  }
  if (unwritten > 0 && rewrittenCount(totals) === 0 && !hasChosen) {
    return {
      href: "/collections/new",
      label: "Choose runs",
      what: "Choose the runs to learn from",
      why: "Leave out those that failed, looped or cheated, before you pay to rewrite them.",
      or: { href: "/rewrite", label: "Rewrite them all" },
    };
  }
  if (unwritten > 0) {
    return {
      href: "/rewrite",
      label: "Rewrite",
      what: `Rewrite ${plural(unwritten, "turn")}`,
      why: "Their reasoning becomes [Obs][Thought][Act], and their commands stay as they are.",
      or: { href: "/datasets", label: "Make a dataset now" },
    };
  }
  if (approved > 0) {
    return {
      href: "/datasets",
      label: "Create a dataset",
      what: `Export ${plural(approved, "approved turn")}`,
      why: "Nothing is waiting for review.",
    };
  }
  return {
    href: "/import",
    label: "Import",
    what: "Import more trajectories",
    why: "No turn here can be rewritten or exported.",
  };
}

export function NextStep({ role, ...props }: Props & { role: Role }) {
  const { href, label, what, why, or } = nextStep(props);
  return (
    <Card data-needs="reviewer" className="flex flex-wrap items-center gap-2 px-4 py-3.5">
      <div className="mr-2 flex-1 basis-72 wrap-anywhere">
        <h2 className="font-semibold">Next: {what}</h2>
        <p className="text-muted">
          {why} {!mayOpen(role, href) && "Only an admin can start this here."}
        </p>
      </div>
      {or && <ButtonLink href={or.href}>{or.label}</ButtonLink>}
      <ButtonLink href={href} tone="primary">
        {label} <ArrowRight />
      </ButtonLink>
    </Card>
  );
}
