import type { ChecksReport } from "@/lib/checks/report-checks";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";
import { ShareFigure } from "../ui/share";
import { Table } from "../ui/table";
import { RecheckButton } from "./recheck-button";

const ORIGINS: Record<string, string> = {
  offline: "rule-based drafts",
  person: "people’s edits",
  imported: "imported rewrites",
  model: "a model",
};

export function CheckTable({ report: { writers, checks, missed } }: { report: ChecksReport }) {
  const headings = [
    "Check",
    ...writers.map((writer) => `Hits in ${ORIGINS[writer] ?? writer}`),
    "Precision",
    <span key="switch" className="sr-only">
      Switch
    </span>,
  ];
  return (
    <Card aria-label="How the checks do">
      <CardTitle title="How the checks do">Over every version, with exact 95% intervals</CardTitle>
      <Table label="Hit rates and precision" headings={headings}>
        {checks.map(({ name, finds, rule, hitRates, precision }) => (
          <tr key={name}>
            <th scope="row" className="min-w-64 font-normal">
              <span className="font-medium">{name}</span>{" "}
              {rule && <span className="text-xs text-muted">v{rule.version}</span>}{" "}
              {rule?.isOn === false && <Badge tone="warn">Off</Badge>}
              <p className="text-xs text-muted">{finds}</p>
            </th>
            {hitRates.map((share, column) => (
              <td key={column}>
                <ShareFigure share={share} />
              </td>
            ))}
            <td>
              <ShareFigure share={precision} none="None read" />
            </td>
            <td className="text-right">
              {rule?.canSwitch && <RecheckButton switching={{ name, isOn: !rule.isOn }} />}
            </td>
          </tr>
        ))}
        <tr>
          <th scope="row" colSpan={writers.length + 1} className="font-normal">
            <span className="font-medium">Missed</span>
            <p className="text-xs text-muted">Faulty, of those read that had no error or warning</p>
          </th>
          <td colSpan={2}>
            <ShareFigure share={missed} none="None read" />
          </td>
        </tr>
      </Table>
      <p className="border-t px-3 py-2 text-xs text-muted">
        Precision is the share of a check’s hits that your team then rejected or edited, of those read one by
        one. Reviewers saw the findings, and did not choose turns at random, so neither figure bounds a set’s
        defects.
      </p>
    </Card>
  );
}
