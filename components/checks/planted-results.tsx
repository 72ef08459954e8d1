import { KIND_MEANINGS, kindLabel } from "@/lib/checks/planted/kinds";
import type { Catches, Measurement } from "@/lib/checks/planted/measurement";
import { percentInterval } from "@/lib/platform/text/percent";
import type { Share } from "@/lib/stats/binomial";
import { Link } from "../ui/link";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

export function PlantedResults({ measurement }: { measurement: Measurement }) {
  const { jobId, title, at, isFinished, judge, authors, kinds, all, errors } = measurement;
  return (
    <>
      <Table
        label="Planted defects caught"
        headings={["Kind", "Copies", "Caught by the rules", "Caught by the judge"]}
      >
        {kinds.map(({ kind, ...catches }) => (
          <tr key={kind}>
            <td>
              <span className="inline-block font-medium first-letter:uppercase">{kindLabel(kind)}</span>{" "}
              <span className="text-muted">{KIND_MEANINGS[kind]}</span>
            </td>
            <Cells {...catches} />
          </tr>
        ))}
        <tr>
          <td className="font-medium">All</td>
          <Cells {...all} />
        </tr>
      </Table>
      <div className="space-y-1 border-t p-3 text-xs text-muted">
        <p>
          <Link className="link" href={`/jobs/${jobId}`}>
            {title}
          </Link>
          , <Time at={at} />
          {isFinished ? "." : ", not finished."} Intervals are exact, at 95%.{" "}
          {judge && `The judge was ${judge}. `}
          {authors.length > 0 && `Copies that are not mechanical were written by ${authors.join(", ")}. `}
          {all.mechanical > 0 &&
            "Mechanical copies follow fixed patterns, and may be easier to catch than a model’s own mistakes."}
        </p>
        {errors.map((error) => (
          <p key={error}>Failed: {error}</p>
        ))}
      </div>
    </>
  );
}

function Cells({ copies, mechanical, rules, judge }: Catches) {
  return (
    <>
      <td className="tabular-nums">
        {copies}
        {mechanical > 0 && (
          <span className="text-muted">, {mechanical === copies ? "all" : mechanical} mechanical</span>
        )}
      </td>
      <Caught share={rules} />
      <Caught share={judge} />
    </>
  );
}

function Caught({ share }: { share: Share | null }) {
  if (!share) return <td className="text-muted">Not measured</td>;
  return (
    <td className="tabular-nums">
      {share.count} of {share.of} <span className="text-muted">({percentInterval(share)})</span>
    </td>
  );
}
