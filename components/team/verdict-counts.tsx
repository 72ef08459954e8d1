import { percent } from "@/lib/platform/text/percent";
import { formatCount } from "@/lib/platform/text/plural";
import type { TeamReport } from "@/lib/review/team/report-team";
import { duration } from "../helpers/format";
import { Card, CardTitle } from "../ui/card";
import { Table } from "../ui/table";

export const NONE_YET = "border-t px-3 py-6 text-center text-muted";

export function PaceCard({ reviewers }: Pick<TeamReport, "reviewers">) {
  return (
    <Card aria-label="Pace" className="tabular-nums">
      <CardTitle title="Pace">Each reviewer’s latest verdict on each version</CardTitle>
      {reviewers.length === 0 ? (
        <p className={NONE_YET}>
          Nobody has given a verdict yet. Each reviewer sets their name at the top right.
        </p>
      ) : (
        <Table
          label="Reviewers"
          headings={[
            "Reviewer",
            "Read one by one",
            "Of those, rejected",
            "In the last 24 hours",
            "Median time on a turn",
            "In bulk, unread",
          ]}
        >
          {reviewers.map(({ reviewer, read, rejected, lastDay, medianSeconds, bulk }) => (
            <tr key={reviewer}>
              <th scope="row" className="font-medium">
                {reviewer}
              </th>
              <td>{formatCount(read)}</td>
              <td>{read > 0 ? percent(rejected / read) : "–"}</td>
              <td>{formatCount(lastDay)}</td>
              <td>
                {medianSeconds === null
                  ? "–"
                  : medianSeconds < 10
                    ? `${medianSeconds.toFixed(1)} s`
                    : duration(medianSeconds)}
              </td>
              <td>{formatCount(bulk)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

export function ReasonsCard({ reasons }: Pick<TeamReport, "reasons">) {
  return (
    <Card aria-label="Reject reasons" className="tabular-nums">
      <CardTitle title="Reject reasons" />
      {reasons.length === 0 ? (
        <p className={NONE_YET}>Nothing has been rejected.</p>
      ) : (
        <Table label="Reasons" headings={["Reason", "Read", "In bulk"]}>
          {reasons.map(({ reason, read, bulk }) => (
            <tr key={reason}>
              <td>{reason}</td>
              <td>{formatCount(read)}</td>
              <td>{formatCount(bulk)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
