import { formatCount, plural } from "@/lib/platform/text/plural";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { dollars } from "../../helpers/format";
import { OutcomeBadge } from "../../trajectories/outcome-badge";
import { Badge } from "../../ui/badge";
import { Card } from "../../ui/card";
import { Link } from "../../ui/link";
import { modelOf, patchSize, RiskBadges } from "../run-table";

export function RunSummary({
  run,
  side,
  withTitle,
}: {
  run: TrajectoryRow;
  side: "A" | "B";
  withTitle: boolean;
}) {
  const { turns, failedCommands, tokens, cost } = run;
  const facts = [
    plural(turns, "turn"),
    failedCommands !== null && plural(failedCommands, "failed command"),
    tokens !== null && `about ${formatCount(tokens)} tokens`,
    patchSize(run) && `patch: ${patchSize(run)}`,
    cost !== null && dollars(cost),
    run.format,
  ];
  return (
    <Card aria-label={`Run ${side}`} className="min-w-0 space-y-1.5 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <Badge tone="accent">{side}</Badge>
        <h2 className="min-w-0 font-semibold wrap-anywhere">
          <Link href={`/trajectories/${run.id}`} className="hover:underline">
            {modelOf(run)}
          </Link>
        </h2>
        {run.outcome ? <OutcomeBadge {...run} /> : <Badge>No outcome</Badge>}
        <RiskBadges risks={run.risks} />
      </div>
      {withTitle && <p className="wrap-anywhere">{run.title}</p>}
      <p className="text-xs text-muted">
        {facts.filter(Boolean).join(" · ")}
        {run.exitStatus && <span className="line-clamp-1 wrap-anywhere">Exit status: {run.exitStatus}</span>}
      </p>
    </Card>
  );
}
