"use client";

import { rescoreAction } from "@/app/settings/actions";
import { plural } from "@/lib/platform/text/plural";
import { useJobStart } from "../jobs/use-job-start";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";

export function StaleScores({ count }: { count: number }) {
  const { busy, error, start } = useJobStart();
  return (
    <Notice
      tone="warn"
      action={
        <Button disabled={busy} onClick={() => start(rescoreAction)}>
          Re-score
        </Button>
      }
    >
      {error ?? `Scored under other settings, or by an earlier version: ${plural(count, "trajectory")}.`}
    </Notice>
  );
}
