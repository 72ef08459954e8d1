import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  isDescending,
  type OutcomeCounts,
  type TaskRow,
  type TaskSort,
  type TaskView,
} from "@/lib/curation/tasks/task-row";
import { formatCount } from "@/lib/platform/text/plural";
import { Badge, type SoftTone } from "../ui/badge";
import { Link } from "../ui/link";
import { taskHref } from "./addresses";

const COLUMNS: [TaskSort, string][] = [
  ["task", "Task"],
  ["repository", "Repository"],
  ["runs", "Runs"],
  ["resolved", "Resolved"],
  ["turns", "Mean turns"],
];
const MAX_MODELS = 4;

interface Props {
  rows: TaskRow[];
  view: TaskView;
  hrefOf: (view: TaskView) => string;
}

export function TaskTable({ rows, view, hrefOf }: Props) {
  const descending = isDescending(view);
  const Arrow = descending ? ArrowDown : ArrowUp;
  return (
    <div className="overflow-x-auto">
      <table className="w-full tabular-nums [&_:is(td,th)]:px-3">
        <thead className="text-left text-xs whitespace-nowrap text-muted">
          <tr>
            {COLUMNS.map(([sort, heading]) => {
              const isSorted = sort === view.sort;
              const reversed = descending ? "asc" : "desc";
              return (
                <th
                  key={sort}
                  aria-sort={isSorted ? (descending ? "descending" : "ascending") : undefined}
                  className="h-9 font-medium"
                >
                  <Link
                    href={hrefOf({ ...view, sort, order: isSorted ? reversed : undefined })}
                    className="flex items-center gap-1 hover:text-ink"
                  >
                    {heading} <Arrow className={clsx("size-3", !isSorted && "invisible")} />
                  </Link>
                </th>
              );
            })}
            <th className="font-medium">By model</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.task} className="border-t hover:bg-sunken">
              <td className="w-2/5 max-w-0 min-w-48 py-1.5">
                <div className="flex items-center gap-2">
                  <Link
                    href={taskHref(row.task)}
                    title={row.title}
                    className="truncate font-medium hover:underline"
                  >
                    {row.title}
                  </Link>
                  {row.heldOut && <Badge tone="accent">Held out</Badge>}
                </div>
                {row.headline !== row.title && <p className="truncate text-xs text-muted">{row.headline}</p>}
              </td>
              <td className="max-w-52 truncate text-muted">{row.repository}</td>
              <td>{formatCount(row.runs)}</td>
              <td>
                <Resolved {...row} />
              </td>
              <td>{formatCount(Math.round(row.meanTurns))}</td>
              <td className="min-w-56 py-1.5">
                <Models models={row.models} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function toneOf({ resolved, unresolved }: OutcomeCounts): SoftTone {
  if (resolved > 0) return unresolved > 0 ? "warn" : "good";
  return unresolved > 0 ? "bad" : "neutral";
}

/** Out of the runs that have an outcome. */
function Resolved(counts: OutcomeCounts) {
  const ended = counts.resolved + counts.unresolved;
  return (
    ended > 0 && (
      <Badge tone={toneOf(counts)}>
        {formatCount(counts.resolved)} of {formatCount(ended)}
      </Badge>
    )
  );
}

function Models({ models }: Pick<TaskRow, "models">) {
  return (
    <ul className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted">
      {models.slice(0, MAX_MODELS).map(({ model, ...counts }) => (
        <li key={model} title={model ?? undefined} className="flex items-center gap-1.5">
          <span className="max-w-48 truncate">{model?.split("/").at(-1) ?? "Unknown model"}</span>
          {models.length > 1 && <Resolved {...counts} />}
        </li>
      ))}
      {models.length > MAX_MODELS && <li>and {models.length - MAX_MODELS} more</li>}
    </ul>
  );
}
