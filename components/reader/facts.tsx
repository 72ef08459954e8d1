import type { ReactNode } from "react";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { taskTitle } from "@/lib/trajectory/model/titles";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { formatTerm, termFor } from "@/lib/trajectory/selection/query";
import { href } from "../helpers/href";
import { OutcomeBadge } from "../trajectories/outcome-badge";
import { Card } from "../ui/card";
import { Link } from "../ui/link";

export function TrajectoryFacts({ trajectory }: { trajectory: TrajectoryRow }) {
  const { id, model, tournament, outcome, exitStatus, turns, stepLimit, cost, format, source } = trajectory;
  const { tournamentId, player, round } = trajectory;
  const { task, repository, tokens, failedCommands, patchLines } = trajectory;
  const facts: [string, ReactNode][] = [
    [
      "Task",
      task && <RunsWith key="task" field="task" value={task} text={taskTitle({ ...trajectory, task })} />,
    ],
    ["Repository", repository && <RunsWith key="repository" field="repository" value={repository} />],
    ["Model", model],
    [
      "Tournament",
      tournament && (
        <Link
          key="tournament"
          className="link"
          href={href(`/tournaments/${tournamentId}`, { player, round })}
        >
          {tournament}
        </Link>
      ),
    ],
    ["Outcome", outcome && <OutcomeBadge key="outcome" {...trajectory} />],
    ["Exit status", exitStatus],
    ["Turns", stepLimit ? `${turns} of at most ${stepLimit}` : `${turns}`],
    ["Tokens", tokens !== null && `about ${formatCount(tokens)}`],
    ["Failed commands", failedCommands !== null && formatCount(failedCommands)],
    ["Patch", patchLines !== null && (patchLines > 0 ? plural(patchLines, "line") : "empty")],
    ["Cost", cost !== null && `$${cost.toFixed(2)}`],
    ["Format", format],
  ];
  return (
    <Card className="space-y-3 px-4 py-3">
      <dl className="flex flex-wrap gap-x-8 gap-y-2">
        {facts
          .filter(([, value]) => Boolean(value))
          .map(([label, value]) => (
            <div key={label} className="min-w-0">
              <dt className="text-xs text-muted">{label}</dt>
              <dd className="line-clamp-3 wrap-anywhere">{value}</dd>
            </div>
          ))}
      </dl>
      <p className="font-mono text-xs wrap-anywhere text-muted">
        <span className="text-ink select-all">{id}</span> · {source}
      </p>
    </Card>
  );
}

function RunsWith({ field, value, text = value }: { field: string; value: string; text?: string }) {
  return (
    <Link className="link" href={href("/trajectories", { where: formatTerm(termFor(field, value)) })}>
      {text}
    </Link>
  );
}
