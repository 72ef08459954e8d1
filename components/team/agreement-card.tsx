"use client";

import { useRouter } from "next/navigation";
import type { SubmitEvent } from "react";
import { setSecondShareAction } from "@/app/review/actions";
import { exactPercent } from "@/lib/platform/text/percent";
import type { Agreement } from "@/lib/review/team/report-team";
import { useAction } from "../helpers/use-action";
import { Button } from "../ui/button";
import { Card, CardTitle } from "../ui/card";
import { Field, Input, numberIn } from "../ui/field";
import { ErrorNotice } from "../ui/notice";
import { ShareFigure } from "../ui/share";
import { Table } from "../ui/table";
import { NONE_YET } from "./verdict-counts";

export function AgreementCard({ agreements, share }: { agreements: Agreement[]; share: number }) {
  const router = useRouter();
  const { busy, error, run } = useAction();
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = numberIn(new FormData(event.currentTarget), "share") ?? 0;
    run(
      () => setSecondShareAction(typed / 100),
      () => router.refresh(),
    );
  }
  return (
    <Card aria-label="Agreement">
      <CardTitle title="Agreement">On approve or reject, from blind second opinions alone</CardTitle>
      {agreements.length === 0 ? (
        <p className={NONE_YET}>No second opinion has been given yet.</p>
      ) : (
        <Table label="Pairs" headings={["Reviewers", "Raw agreement", "Cohen’s kappa"]}>
          {agreements.map(({ reviewers, raw, kappa }) => (
            <tr key={reviewers.join()}>
              <td>{reviewers.join(" and ")}</td>
              <td>
                <ShareFigure share={raw} />
              </td>
              <td className="tabular-nums">
                {kappa === null ? "Undefined: every verdict was the same" : kappa.toFixed(2)}
              </td>
            </tr>
          ))}
        </Table>
      )}
      <form onSubmit={submit} className="space-y-2 border-t p-3">
        <p className="text-xs text-muted">
          Kappa corrects for agreement by chance, so it can be low when nearly everything is approved.
        </p>
        <div data-needs="admin" className="flex items-end gap-2">
          <Field label="Read turns that go to a second reviewer, %">
            <Input
              name="share"
              type="number"
              min={0}
              max={100}
              step="any"
              required
              defaultValue={exactPercent(share)}
            />
          </Field>
          <Button type="submit" disabled={busy}>
            Save
          </Button>
        </div>
        <ErrorNotice error={error} />
      </form>
    </Card>
  );
}
