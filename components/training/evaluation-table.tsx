import { formatCount, plural } from "@/lib/platform/text/plural";
import type { TrainingRun } from "@/lib/training/read-runs";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";
import { formatLoss, runName } from "./run-labels";

const HEADINGS = [
  "Run",
  "Model",
  "Loss",
  "Loss on commands",
  "Gave one command",
  "In the ReAct shape",
  "Ran out of tokens",
];

export function EvaluationTable({ runs }: { runs: TrainingRun[] }) {
  const evaluated = runs.flatMap((run) => (run.result?.evaluation ? { run, ...run.result.evaluation } : []));
  if (evaluated.length === 0) return null;
  const isUnlike =
    new Set(evaluated.map(({ samples, commandTokens }) => `${samples} ${commandTokens}`)).size > 1;
  return (
    <Card aria-label="Evaluation">
      <CardTitle title="On the validation split">
        {isUnlike
          ? "These training runs were evaluated on different commands, so compare each only with its own base"
          : "Only the loss on commands is comparable between rewrites and original words"}
      </CardTitle>
      <Table label="Scores" headings={HEADINGS}>
        {evaluated.flatMap(({ run, samples, commandTokens, replies, base, adapter }) =>
          [base, adapter].map(({ loss, commandLoss, oneCommand, reactShape, unfinished }, at) => (
            <tr key={`${run.id} ${at}`} className="tabular-nums">
              {at === 0 && (
                <td rowSpan={2} className="align-top">
                  <Link className="link" href={`/training/${run.id}`}>
                    {runName(run)}
                  </Link>
                  <p className="text-xs text-muted">
                    {plural(samples, "sample")}, {formatCount(commandTokens)} command tokens
                  </p>
                </td>
              )}
              <td>{at === 0 ? "Base" : "Adapter"}</td>
              <td>{formatLoss(loss)}</td>
              <td>{formatLoss(commandLoss)}</td>
              {[oneCommand, reactShape, unfinished].map((count, column) => (
                <td key={column}>{replies.length > 0 ? `${count} of ${replies.length}` : "–"}</td>
              ))}
            </tr>
          )),
        )}
        {runs
          .filter(({ result }) => !result?.evaluation)
          .map((run) => (
            <tr key={run.id}>
              <td>
                <Link className="link" href={`/training/${run.id}`}>
                  {runName(run)}
                </Link>
              </td>
              <td colSpan={HEADINGS.length - 1} className="text-muted">
                {["done", "failed", "cancelled"].includes(run.status)
                  ? "It was not evaluated."
                  : "It is evaluated when it finishes."}
              </td>
            </tr>
          ))}
      </Table>
    </Card>
  );
}
