import { formatCount } from "@/lib/platform/text/plural";
import type { ModelRow } from "@/lib/results/tasks/sides";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";

interface Props {
  models: ModelRow[];
  /** The student, once it has been chosen. */
  first?: string;
  hrefOf: (model: string) => string;
}

export function ScoredModels({ models, first, hrefOf }: Props) {
  return (
    <Card>
      <CardTitle title={first ? "Choose what to compare it with" : "Choose the student"}>
        These models have runs with an outcome
      </CardTitle>
      <Table label="Models" headings={["Model", "Tasks", "Runs resolved"]}>
        {models.map(({ model, tasks, scored, resolved }) => (
          <tr key={model} className="tabular-nums">
            <td className="wrap-anywhere">
              {model === first ? (
                model
              ) : (
                <Link className="link" href={hrefOf(model)}>
                  {model}
                </Link>
              )}
            </td>
            <td>{formatCount(tasks)}</td>
            <td>
              {formatCount(resolved)} of {formatCount(scored)}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
