import type { PastVerdict } from "@/lib/review/history";
import { visible } from "../../turn/terminal-text";
import { Table } from "../../ui/table";
import { Time } from "../../ui/time";

const MODES = {
  queue: "Read",
  second: "Blind second opinion",
  spot: "Spot check",
  settle: "Settled a disagreement",
};

export function VerdictLog({ verdicts, current }: { verdicts: PastVerdict[]; current: number | undefined }) {
  if (verdicts.length === 0) return <p className="text-muted">Nobody has given a verdict on this turn.</p>;
  return (
    <Table label="Verdicts" headings={["When", "Who", "Version", "Verdict", "How"]}>
      {verdicts.map(({ id, at, reviewer, version, decision, reason, note, scope, mode, isRetracted }) => (
        <tr key={id}>
          <td>
            <Time at={at} />
          </td>
          <td>{reviewer}</td>
          <td>
            {version ?? "None"}{" "}
            {version !== null && version !== current && <span className="text-muted">(since replaced)</span>}
          </td>
          <td className="wrap-anywhere">
            {decision === "approve" ? "Approved" : `Rejected as ${reason}`}
            {isRetracted && ", then withdrawn"}
            {note && <span className="text-muted"> “{visible(note)}”</span>}
          </td>
          <td className="text-muted">{scope === "turn" ? MODES[mode] : `In bulk, with its ${scope}`}</td>
        </tr>
      ))}
    </Table>
  );
}
