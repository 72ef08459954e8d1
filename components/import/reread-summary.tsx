import type { RereadReport } from "@/lib/import/reread/start-reread";
import { formatCount, plural } from "@/lib/platform/text/plural";
import type { Titles } from "@/lib/trajectory/model/titles";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Stats } from "../ui/stat";

export function RereadSummary({ report, titles }: { report: RereadReport; titles: Titles }) {
  const { changes, unlistedChanges, setAside, failed } = report;
  // Those that need a person come first.
  const ordered = changes.toSorted((one, other) => Number(!one.setAsideIn) - Number(!other.setAsideIn));
  return (
    <>
      <Card aria-label="Reading report" className="p-4">
        <Stats
          stats={[
            ["Read", report.read],
            ["Changed", report.changed],
            ["Copies excluded", report.retired],
            ["Runs separated", report.separated],
            ["Failed", failed.length],
          ]}
        />
      </Card>
      {setAside > 0 && (
        <Notice tone="warn">
          The rewrites, verdicts or comments of {plural(setAside, "turn")} no longer count. They are kept in
          the excluded trajectories that are linked below.
        </Notice>
      )}
      {failed.length > 0 && (
        <Card>
          <CardTitle title="Left as they were" />
          <ul>
            {failed.map(({ trajectory, name, reason }) => (
              <li key={trajectory} className="border-t px-3 py-2 wrap-anywhere">
                <TrajectoryLink id={trajectory}>{titles[trajectory] ?? name}</TrajectoryLink>
                <div className="text-bad">{reason}</div>
              </li>
            ))}
          </ul>
        </Card>
      )}
      {changes.length > 0 && (
        <Card>
          <CardTitle title="What changed">
            {unlistedChanges > 0 && `and ${formatCount(unlistedChanges)} more`}
          </CardTitle>
          <ul>
            {ordered.map(({ trajectory, name, change, setAsideIn }, position) => (
              <li key={position} className="border-t px-3 py-2 wrap-anywhere">
                <TrajectoryLink id={trajectory}>{titles[trajectory] ?? name}</TrajectoryLink>
                <div className="text-muted">
                  {change} {setAsideIn && <TrajectoryLink id={setAsideIn}>Open that work</TrajectoryLink>}
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function TrajectoryLink({ id, children }: { id: string; children: string }) {
  return (
    <Link className="underline" href={`/trajectories/${id}`}>
      {children}
    </Link>
  );
}
