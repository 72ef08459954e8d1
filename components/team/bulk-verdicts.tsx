"use client";

import { useRouter } from "next/navigation";
import { plural } from "@/lib/platform/text/plural";
import type { BulkVerdict } from "@/lib/review/report-team";
import { retractBulk } from "../review/use-undo";
import { Button } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

export function BulkVerdicts({ verdicts, reviewer }: { verdicts: BulkVerdict[]; reviewer: string }) {
  const router = useRouter();
  return (
    <Card aria-label="Bulk verdicts">
      <CardTitle title="Latest bulk verdicts" />
      <Table
        label="Bulk verdicts"
        headings={[
          "When",
          "Who",
          "What",
          <span key="undo" className="sr-only">
            Undo
          </span>,
        ]}
      >
        {verdicts.map(({ requestId, at, decision, scope, turns, ...one }) => (
          <tr key={requestId}>
            <td>
              <Time at={at} />
            </td>
            <td>{one.reviewer}</td>
            <td>
              {decision === "approve" ? "Approved" : "Rejected"} {plural(turns, "turn")} of a {scope}
            </td>
            <td className="text-right">
              {one.reviewer === reviewer && (
                <Button onClick={() => void retractBulk(requestId).then(() => router.refresh())}>Undo</Button>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
