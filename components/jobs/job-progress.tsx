"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import useSWR from "swr";
import { controlJobAction } from "@/app/jobs/actions";
import type { JobControl } from "@/lib/platform/jobs/job-type";
import { formatCount, plural } from "@/lib/platform/text/plural";
import type { JobSummary } from "@/lib/workflows/jobs";
import { fetchJson } from "../helpers/fetch-json";
import { dollars, duration } from "../helpers/format";
import { useAction } from "../helpers/use-action";
import { Badge, type SoftTone } from "../ui/badge";
import { Button, ButtonLink } from "../ui/button";
import { ErrorNotice, Notice } from "../ui/notice";
import { ProgressBar } from "../ui/progress-bar";

const POLL_MS = 500;

const pollInterval = (latest?: JobSummary): number => (latest?.isAtWork === false ? 0 : POLL_MS);

const pace = (rate: number, unit: string): string =>
  rate < 1 ? `${duration(1 / rate)} each` : `${formatCount(Number(rate.toPrecision(2)))} ${unit} a second`;

const CONTROL_LABELS: Record<JobControl, string> = {
  pause: "Pause",
  resume: "Resume",
  retry: "Retry failed",
  cancel: "Cancel",
};

type Label = [label: string, tone: SoftTone];

const STATUSES: Record<JobSummary["status"], Label> = {
  queued: ["Queued", "neutral"],
  running: ["Running", "accent"],
  paused: ["Paused", "warn"],
  done: ["Done", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "neutral"],
};

function labelOf({ status, outcome, waitingFor, isAtWork }: JobSummary): Label {
  if (outcome === "cost-cap") return ["Stopped at its cost cap", "warn"];
  if (outcome === "failures") return ["Finished with failures", "warn"];
  if (waitingFor) return ["Waiting", "warn"];
  return status === "paused" && isAtWork ? ["Finishing its calls", "warn"] : STATUSES[status];
}

function countsOf({ outcome, unit, total, done, failed, failedFiles, skipped }: JobSummary): string[] {
  return [
    total > 0 && `${formatCount(done)} of ${formatCount(total)} ${unit}`,
    failed > 0 && `${formatCount(failed)} failed`,
    failedFiles > 0 && `${plural(failedFiles, "file")} failed`,
    skipped > 0 && `${formatCount(skipped)} ${outcome === "cost-cap" ? "not done" : "no longer needed"}`,
  ].filter((count) => count !== false);
}

/** Follows a job while it is at work, and reloads the page's data when it stops. */
export function JobProgress({ job: rendered }: { job: JobSummary }) {
  const router = useRouter();
  const { busy, error, run } = useAction();
  // The key includes the time of rendering, so that a resumed job does not start from the last poll of its earlier run.
  const polled = useSWR<JobSummary, Error>(
    rendered.isAtWork ? [`/api/jobs/${rendered.id}`, rendered.readAt] : null,
    ([url]: [string]) => fetchJson(url),
    {
      refreshInterval: pollInterval,
      dedupingInterval: 0,
      errorRetryInterval: POLL_MS,
    },
  );
  const job = polled.data ?? rendered;
  const hasJustStopped = rendered.isAtWork && !job.isAtWork;
  // Once only: each refresh would cancel the one before, which a slow page may not have finished.
  useEffect(() => void (hasJustStopped && router.refresh()), [hasJustStopped, router]);
  const [label, tone] = labelOf(job);
  const rate = (job.done + job.failed) / job.seconds;
  const facts = [
    ...countsOf(job),
    job.isAtWork && job.seconds > 1 && rate > 0 && pace(rate, job.unit),
    job.cost > 0 && dollars(job.cost),
    job.status === "running" &&
      !job.waitingFor &&
      rate > 0 &&
      job.seconds > 0 &&
      `about ${duration((job.total - job.done - job.failed) / rate)} left`,
    !job.isAtWork && job.seconds > 0 && `took ${duration(job.seconds)}`,
  ];
  return (
    <div className="space-y-2">
      <div className="flex min-h-8 flex-wrap items-center gap-2">
        <Badge role="status" tone={tone}>
          {label}
        </Badge>
        <span className="flex-1 text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</span>
        {job.controls.map((control) => (
          <Button
            data-needs="admin"
            key={control}
            disabled={busy}
            onClick={() => run(() => controlJobAction({ id: job.id, control }))}
          >
            {CONTROL_LABELS[control]}
          </Button>
        ))}
      </div>
      {(job.isAtWork || job.status === "paused") && (
        <ProgressBar label={job.title} fraction={(job.done + job.failed) / Math.max(1, job.total)} />
      )}
      {job.waitingFor && <Notice tone="warn">{job.waitingFor}</Notice>}
      <ErrorNotice
        error={
          error ?? job.error ?? (polled.error && "Filmroom is not answering, so this may be out of date.")
        }
      />
    </div>
  );
}

export function JobNotices({ jobs }: { jobs: JobSummary[] }) {
  return jobs.map((job) => (
    <Notice key={job.id} tone="warn" action={<ButtonLink href={`/jobs/${job.id}`}>See the job</ButtonLink>}>
      <strong className="font-semibold">{labelOf(job)[0]}</strong>
      {["", job.title, ...countsOf(job)].join(" · ")}
      <p className="line-clamp-2 empty:hidden">{job.waitingFor ?? job.error}</p>
    </Notice>
  ));
}
