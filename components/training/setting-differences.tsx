import type { TrainingRun } from "@/lib/training/read-runs";
import { Card, CardTitle } from "../ui/card";
import { Table } from "../ui/table";
import { runName } from "./run-labels";
import { settingFacts } from "./setting-labels";

export function SettingDifferences({ runs }: { runs: TrainingRun[] }) {
  const facts = runs.map(settingFacts);
  const rows = (facts[0] ?? [])
    .map(([label], row) => ({ label, values: facts.map((ofRun) => ofRun[row]?.[1]) }))
    .filter(({ values }) => new Set(values).size > 1);
  if (rows.length === 0) return null;
  return (
    <Card aria-label="Settings that differ">
      <CardTitle title="Settings that differ">
        A gap in the scores may come from these, and not from the data
      </CardTitle>
      <Table label="Settings" headings={["Setting", ...runs.map(runName)]}>
        {rows.map(({ label, values }) => (
          <tr key={label}>
            <td>{label}</td>
            {values.map((value, column) => (
              <td key={column}>{value}</td>
            ))}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
