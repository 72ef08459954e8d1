import type { ImportReport } from "@/lib/ingest/import-report";
import { formatCount } from "@/lib/platform/text/plural";
import { ButtonLink } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { href } from "../ui/href";
import { Stats } from "../ui/stat";

export function ImportSummary({ report }: { report: ImportReport }) {
  const { collection, imported, duplicates, failed, unlistedFailures } = report;
  return (
    <>
      <Card aria-label="Import report" className="p-4">
        <Stats
          stats={[
            ["Imported", imported],
            ["Turns", report.turns],
            ["Tournaments", report.tournaments],
            ["Duplicates", duplicates],
            ["Passed over", report.passedOver],
            ["Failed", failed.length + unlistedFailures],
          ]}
        />
      </Card>
      <div className="flex gap-2">
        {imported + duplicates > 0 && (
          <>
            <ButtonLink tone="primary" href={href("/rewrite", { collection })}>
              Rewrite them
            </ButtonLink>
            <ButtonLink href={href("/trajectories", { collection })}>Browse them</ButtonLink>
          </>
        )}
        <ButtonLink href="/import">Import more</ButtonLink>
      </div>
      {failed.length > 0 && (
        <Card>
          <CardTitle title="Failed">
            {unlistedFailures > 0 && `and ${formatCount(unlistedFailures)} more`}
          </CardTitle>
          <ul>
            {failed.map(({ file, reason }, position) => (
              <li key={position} className="border-t px-3 py-2 wrap-anywhere">
                <div className="font-mono text-xs">{file}</div>
                <div className="text-bad">{reason}</div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
