import clsx from "clsx";
import { datasetLabel } from "@/lib/datasets/dataset-label";
import { formatCount } from "@/lib/platform/text/plural";
import { CELL_NAMES, CELLS, REASON_NAMES, type Cell, type Comparison } from "@/lib/results/tasks/comparison";
import { measureRows, RESULT_HEADINGS, resultRows } from "@/lib/results/tasks/describe-comparison";
import { SelectionLink } from "../curation/selection-link";
import { Card, CardTitle } from "../ui/card";
import { Table } from "../ui/table";

interface Props {
  comparison: Comparison;
}

/** Their ids are sent with the page. */
const MAX_OPENED_RUNS = 5000;

const FILLS: Record<Cell, string> = {
  regressed: "bg-bad",
  gained: "bg-good",
  neither: "bg-line",
  both: "bg-muted",
};

function Rows({ rows }: { rows: string[][] }) {
  return rows.map(([name, ...cells]) => (
    <tr key={name}>
      <th scope="row" className="font-normal">
        {name}
      </th>
      {cells.map((cell, at) => (
        <td key={at} className="whitespace-nowrap tabular-nums">
          {cell}
        </td>
      ))}
    </tr>
  ));
}

export function ResultCard({ comparison }: Props) {
  const { reading, tasks, test, pairs, datasets, withoutSeenTasks } = comparison;
  const hasRepeats = pairs.some(({ first, second }) => first.runs + second.runs > 2);
  return (
    <Card aria-label="Result">
      <p className="p-3 text-base font-medium wrap-anywhere">{reading}</p>
      {tasks > 0 && (
        <>
          {withoutSeenTasks && (
            <p className="px-3 pb-1.5 text-xs text-muted">All paired tasks, with those in the dataset</p>
          )}
          <div className="mx-3 flex h-2 overflow-hidden rounded-full">
            {CELLS.map((cell) => (
              <div key={cell} className={FILLS[cell]} style={{ flexGrow: comparison[cell] }} />
            ))}
          </div>
          <dl className="flex flex-wrap gap-x-8 gap-y-2 p-3">
            {CELLS.map((cell) => (
              <div key={cell}>
                <dt className="flex items-center gap-1.5 text-xs text-muted">
                  <span className={clsx("size-2 rounded-full", FILLS[cell])} /> {CELL_NAMES[cell]}
                </dt>
                <dd className="text-2xl font-semibold tabular-nums">{formatCount(comparison[cell])}</dd>
              </div>
            ))}
          </dl>
          <Table label="Ways to count" headings={RESULT_HEADINGS}>
            <Rows rows={resultRows(comparison)} />
          </Table>
          <p className="border-t px-3 py-2 text-xs text-muted">
            p is from {test === "mcnemar" ? "the exact McNemar test" : "a sign-flip test"}.{" "}
            {hasRepeats && "A task that was run several times counts once, by its share of resolved runs. "}
            {datasets.length > 0
              ? `Checked against the dataset “${datasets.map(datasetLabel).join("” and “")}”.`
              : "No dataset is known for either model, so tasks that one was trained on would go unnoticed."}
          </p>
        </>
      )}
    </Card>
  );
}

export function MeasuresCard({ comparison }: Props) {
  const names = [comparison.first, comparison.second].map(({ name }) => (
    <span key={name} className="wrap-anywhere">
      {name}
    </span>
  ));
  return (
    <Card aria-label="Cost and habits">
      <CardTitle title="Cost and habits">On the paired tasks, failed runs included</CardTitle>
      <Table label="Measures" headings={["Measure", ...names]}>
        <Rows rows={measureRows(comparison)} />
      </Table>
    </Card>
  );
}

export function UnpairedCard({ comparison }: Props) {
  return (
    <Card aria-label="Left unpaired">
      <CardTitle title="Left unpaired" />
      <Table
        label="Reasons"
        headings={[
          "Why",
          "Of",
          "Runs",
          <span key="open" className="sr-only">
            Open
          </span>,
        ]}
      >
        {comparison.unpaired.map(({ side, reason, runs, ids }) => (
          <tr key={side + reason}>
            <td>{REASON_NAMES[reason]}</td>
            <td className="wrap-anywhere">{comparison[side].name}</td>
            <td className="tabular-nums">{formatCount(runs)}</td>
            <td className="py-1! text-right">
              {runs <= MAX_OPENED_RUNS && (
                <SelectionLink path="/trajectories" selection={{ ids }}>
                  Open
                </SelectionLink>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
