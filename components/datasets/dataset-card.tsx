import { Download } from "lucide-react";
import type { Dataset } from "@/lib/datasets/read-datasets";
import type { JobSummary } from "@/lib/platform/jobs/read-jobs";
import { plural } from "@/lib/platform/text/plural";
import { JobProgress } from "../jobs/job-progress";
import { Badge } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { Card } from "../ui/card";
import { href } from "../ui/href";
import { Stats } from "../ui/stat";
import { Time } from "../ui/time";
import { ExportButton } from "./export-button";

export function DatasetCard({
  dataset,
  job,
  files,
}: {
  dataset: Dataset;
  job: JobSummary | null;
  files: string[];
}) {
  const { id, name, version, settings, manifest } = dataset;
  const counts = manifest?.counts;
  const download = `/api/datasets/${id}/messages`;
  const working = job?.status === "queued" || job?.status === "running";
  const facts = [
    settings.selection.collection,
    settings.selection.teacher,
    settings.target === "react" ? "rewrites" : "original words",
    `${settings.include} turns`,
    `${settings.weights} weights`,
    `window ${settings.window}, stride ${settings.stride}`,
  ];
  return (
    <Card aria-label={`${name}, version ${version}`} className="space-y-3 p-4">
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1">
          <h2 className="flex items-center gap-2 font-semibold">
            <span className="truncate">{name}</span> <Badge>Version {version}</Badge>
          </h2>
          <p className="text-xs wrap-anywhere text-muted">
            <Time at={dataset.createdAt} /> · {facts.filter(Boolean).join(" · ")}
          </p>
        </div>
        {files.length > 0 && (
          <a href={download} download className={buttonClass("primary")}>
            <Download /> Download
          </a>
        )}
        {files.length === 0 && !working && <ExportButton datasetId={id} />}
      </div>
      {counts && (
        <Stats
          stats={[
            ["Train samples", counts.train],
            ["Validation", counts.validation],
            ["Trained turns", counts.trainedTurns],
            ["Approved singly", counts.approvedOneByOne],
            ["In bulk", counts.approvedWithTrajectory],
            ["By nobody", counts.unreviewed],
          ]}
        />
      )}
      {counts && counts.ruleBasedDrafts > 0 && (
        <Badge tone="warn">
          {plural(counts.ruleBasedDrafts, "rule-based draft")} among the trained turns
        </Badge>
      )}
      {counts?.validation === 0 && settings.validation > 0 && (
        <p className="text-xs text-muted">A validation split needs at least two tournaments or tasks.</p>
      )}
      {job && job.status !== "done" && <JobProgress job={job} />}
      {files.length > 0 && (
        <p className="flex flex-wrap gap-x-3 border-t pt-3 text-xs text-muted">
          In the messages format:
          {files.map((file) => (
            <a key={file} href={href(download, { file })} download className="font-mono link">
              {file}
            </a>
          ))}
        </p>
      )}
    </Card>
  );
}
