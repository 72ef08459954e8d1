import { datasetLabel } from "@/lib/datasets/dataset-label";
import type { Dataset } from "@/lib/datasets/read-datasets";
import { formatCount, plural } from "@/lib/platform/text/plural";
import type { Evaluation } from "@/lib/results/tasks/training-data";
import { rewrittenCount } from "@/lib/trajectory/model/status";
import type { Selection } from "@/lib/trajectory/selection/selection";
import type { Totals } from "@/lib/turns/count-turns";
import { href } from "../helpers/href";
import { Link } from "../ui/link";

/** The trajectories that a dataset may take. */
export const KEPT: Selection = { where: "-is:excluded,held-out" };

interface Counts {
  totals: Totals;
  kept: Totals;
}

interface Props {
  /** Left out while they are being counted. */
  counts?: Counts;
  /** The latest dataset. */
  frozen?: Dataset;
  /** The latest training run that finished. */
  trained?: { runId: string; dataset: Dataset };
  /** Of that run. */
  evaluation?: Evaluation;
}

const turnsIn = (dataset?: Dataset): number => dataset?.manifest?.counts.trainedTurns ?? 0;

/** Such as "3 flagged · 5 pending", without those that are 0. */
const counted = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .flatMap(([what, count]) => (count > 0 ? `${formatCount(count)} ${what}` : []))
    .join(" · ");

interface Stage {
  label: string;
  turns?: number;
  to: string;
  note: string;
}

const UNCOUNTED_STAGES: Stage[] = [
  { label: "Imported", to: "/trajectories", note: "Counting…" },
  { label: "Kept", to: href("/trajectories", KEPT), note: "" },
  { label: "Rewritten", to: "/trajectories?review=rewritten", note: "" },
  { label: "Approved", to: "/trajectories?review=approved", note: "" },
];

function countedStages({ totals, kept }: Counts): Stage[] {
  const { unwritten, flagged, pending, audited, bulk, rejected } = totals;
  const dropped = totals.trajectories - kept.trajectories;
  return [
    {
      label: "Imported",
      turns: totals.turns,
      to: "/trajectories",
      note: `turns in ${plural(totals.trajectories, "trajectory")}`,
    },
    {
      label: "Kept",
      turns: kept.turns,
      to: href("/trajectories", KEPT),
      note: `${dropped > 0 ? plural(dropped, "trajectory") : "none"} excluded or held out`,
    },
    {
      label: "Rewritten",
      turns: rewrittenCount(totals),
      to: rewrittenCount(totals) > 0 ? "/trajectories?review=rewritten" : "/trajectories?review=unwritten",
      note: counted({ flagged, "still to rewrite": unwritten }),
    },
    {
      label: "Approved",
      turns: totals.approved,
      to: totals.approved > 0 ? "/trajectories?review=approved" : "/trajectories?review=pending",
      note:
        counted({ "of them in bulk": bulk, "spot-checked": audited, pending: pending - audited, rejected }) ||
        "none waiting",
    },
  ];
}

/** How many turns have reached each stage. */
export function Pipeline({ counts, frozen, trained, evaluation }: Props) {
  const stages: Stage[] = [
    ...(counts ? countedStages(counts) : UNCOUNTED_STAGES),
    {
      label: "In a dataset",
      turns: turnsIn(frozen),
      to: frozen ? `/datasets/${frozen.id}` : "/datasets",
      note: frozen ? datasetLabel(frozen) : "no dataset yet",
    },
    {
      label: "Trained",
      turns: turnsIn(trained?.dataset),
      to: trained ? `/training/${trained.runId}` : "/training",
      note: trained ? `on ${datasetLabel(trained.dataset)}` : "no adapter yet",
    },
  ];
  const percent = (turns = 0): number => (counts ? (100 * turns) / (counts.totals.turns || 1) : 0);
  return (
    <nav
      aria-label="Pipeline"
      aria-busy={!counts}
      className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line sm:grid-cols-3 lg:grid-cols-6"
    >
      {stages.map(({ label, turns, to, note }) => (
        <Link key={label} href={to} className="min-w-0 bg-surface px-4 py-3.5 hover:bg-sunken">
          <div className="text-xs font-medium text-muted">{label}</div>
          <div className="text-2xl font-semibold tracking-tight tabular-nums">
            {turns === undefined ? <span className="text-muted">–</span> : formatCount(turns)}
          </div>
          <div className="my-1.5 h-1.5 overflow-hidden rounded-full bg-hover">
            <div className="h-full bg-solid" style={{ width: `${percent(turns)}%` }} />
          </div>
          <div className="text-xs wrap-anywhere text-muted">{note}</div>
        </Link>
      ))}
      {evaluation && evaluation.tasks > 0 && (
        <Link
          href={href("/results/tasks", { first: evaluation.model })}
          className="col-span-full bg-surface px-4 py-2 text-xs wrap-anywhere text-muted hover:bg-sunken"
        >
          <span className="mr-2 font-medium text-ink">Evaluated</span> {evaluation.model} resolved{" "}
          {formatCount(evaluation.resolved)} of {plural(evaluation.tasks, "task")} at least once
        </Link>
      )}
    </nav>
  );
}
