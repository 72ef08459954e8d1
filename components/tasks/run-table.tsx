import type { ReactNode } from "react";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { RISK_NAMES } from "@/lib/trajectory/model/behavior";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { gravestFirst, toneOfRisk } from "../behavior/risk-order";
import { dollars } from "../helpers/format";
import { OutcomeBadge } from "../trajectories/outcome-badge";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Table } from "../ui/table";

export const modelOf = ({ model, player }: TrajectoryRow): string => model ?? player ?? "Unknown model";

export const patchSize = ({ patchLines }: TrajectoryRow): string | null =>
  patchLines === null ? null : patchLines > 0 ? plural(patchLines, "line") : "empty";

export function RiskBadges({ risks }: Pick<TrajectoryRow, "risks">) {
  return risks.toSorted(gravestFirst).map((risk) => (
    <Badge key={risk} tone={toneOfRisk(risk)}>
      {RISK_NAMES[risk]}
    </Badge>
  ));
}

interface Props {
  runs: TrajectoryRow[];
  /** What each row starts with. */
  control: (run: TrajectoryRow, name: string) => ReactNode;
}

/** Runs of one task. They share a title, so each goes by its model. */
export function RunTable({ runs, control }: Props) {
  const headings = ["Model", "Outcome", "Turns", "Tokens", "Patch", "Cost", "Format", "Risks"];
  return (
    <Table
      label="Runs"
      headings={[
        <span key="compare" className="sr-only">
          Compare
        </span>,
        ...headings,
      ]}
    >
      {runs.map((run) => {
        const model = modelOf(run);
        const own = runs.filter((other) => modelOf(other) === model);
        const name = own.length > 1 ? `${model}, run ${own.indexOf(run) + 1}` : model;
        return (
          <tr key={run.id} className="whitespace-nowrap tabular-nums hover:bg-sunken">
            <td className="w-0">{control(run, name)}</td>
            <td>
              <div className="flex items-center gap-2">
                <Link
                  href={`/trajectories/${run.id}`}
                  title={run.source}
                  className="max-w-96 truncate font-medium hover:underline"
                >
                  {name}
                </Link>
                {run.excludedBy && <Badge>Excluded</Badge>}
                {run.heldOut && <Badge tone="accent">Held out</Badge>}
              </div>
            </td>
            <td>
              <OutcomeBadge {...run} brief />
            </td>
            <td>{formatCount(run.turns)}</td>
            <td>{run.tokens !== null && formatCount(run.tokens)}</td>
            <td>{patchSize(run)}</td>
            <td>{run.cost !== null && dollars(run.cost)}</td>
            <td className="text-muted">{run.format}</td>
            <td>
              <div className="flex flex-wrap gap-1">
                <RiskBadges risks={run.risks} />
              </div>
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
