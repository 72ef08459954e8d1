"use client";

import { useRouter } from "next/navigation";
import useSWR from "swr";
import { cancelJobAction } from "@/app/jobs/actions";
import type { JobSummary } from "@/lib/platform/jobs/read-jobs";
import { formatCount } from "@/lib/platform/text/plural";
import { Badge, type SoftTone } from "../ui/badge";
import { Button } from "../ui/button";
import { fetchJson } from "../ui/fetch-json";
import { ErrorNotice } from "../ui/notice";
import { ProgressBar } from "../ui/progress-bar";
import { useAction } from "../ui/use-action";

const POLL_MS = 500;

const STATUSES: Record<JobSummary["status"], [label: string, tone: SoftTone]> = {
  queued: ["Queued", "neutral"],
  running: ["Running", "accent"],
  done: ["Done", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "neutral"],
};

const isLive = ({ status }: JobSummary): boolean => status === "queued" || status === "running";

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Follows a job while it runs, and reloads the page's data when it ends. */
export function JobProgress({ job: rendered }: { job: JobSummary }) {
  const router = useRouter();
  const { busy, error, run } = useAction();
  const polled = useSWR<JobSummary, Error>(isLive(rendered) ? `/api/jobs/${rendered.id}` : null, fetchJson, {
    refreshInterval: POLL_MS,
    dedupingInterval: 0,
    errorRetryInterval: POLL_MS,
    onSuccess: (latest) => !isLive(latest) && router.refresh(),
  });
  const job = polled.data ?? rendered;
  const [label, tone] = STATUSES[job.status];
  const facts = [
    job.total > 0 && `${formatCount(job.done)} of ${formatCount(job.total)} ${job.unit}`,
    job.failed > 0 && `${formatCount(job.failed)} failed`,
    job.cost > 0 && `$${job.cost.toFixed(2)}`,
    job.secondsLeft !== null && `about ${duration(job.secondsLeft)} left`,
    !isLive(job) && job.secondsTaken !== null && `took ${duration(job.secondsTaken)}`,
  ];
  return (
    <div className="space-y-2">
      <div className="flex min-h-8 items-center gap-2">
        <Badge role="status" tone={job.status === "done" && job.failed > 0 ? "warn" : tone}>
          {label}
        </Badge>
        <span className="flex-1 text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</span>
        {isLive(job) && (
          <Button disabled={busy} onClick={() => run(() => cancelJobAction(job.id))}>
            Cancel
          </Button>
        )}
      </div>
      {isLive(job) && (
        <ProgressBar label={job.title} fraction={(job.done + job.failed) / Math.max(1, job.total)} />
      )}
      <ErrorNotice
        error={
          job.error ?? error ?? (polled.error && "Filmroom is not answering, so this may be out of date.")
        }
      />
    </div>
  );
}
