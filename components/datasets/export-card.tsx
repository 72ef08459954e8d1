"use client";

import { Download } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { exportDatasetAction } from "@/app/datasets/actions";
import type { JobSummary } from "@/lib/workflows/jobs";
import { href } from "../helpers/href";
import { useAction } from "../helpers/use-action";
import { JobProgress } from "../jobs/job-progress";
import { Button, buttonClass } from "../ui/button";
import { Card } from "../ui/card";
import { Checkbox, Field, Select } from "../ui/field";
import { ErrorNotice } from "../ui/notice";
import { COMMAND_FORM_LABELS } from "./command-forms";

interface FormatChoice {
  format: string;
  label: string;
  carriesWeights: boolean;
}

interface Props {
  id: string;
  job: JobSummary | null;
  /** Its samples are, so a job that failed was an export. */
  isWritten: boolean;
  formats: FormatChoice[];
  exports: (FormatChoice & { commands: keyof typeof COMMAND_FORM_LABELS; files: string[] })[];
  hasWeights: boolean;
}

export function ExportCard({ id, job, isWritten, formats, exports, hasWeights }: Props) {
  const router = useRouter();
  const { busy, error, run } = useAction();
  const [options, storeOptions] = useState({ format: "messages", commands: "source", dropWeights: false });
  // A refused export changes nothing, so its cause is shown only to whoever waited for it, until they choose again.
  const [awaitedId, setAwaitedId] = useState(job?.isAtWork ? job.id : undefined);
  function setOptions(next: typeof options): void {
    storeOptions(next);
    if (!job?.isAtWork) setAwaitedId(undefined);
  }
  const isOver = !job || job.status === "done" || (isWritten && !job.isAtWork && job.status !== "paused");
  const refusal = isOver && job && job.id === awaitedId && job.error ? `Not exported. ${job.error}` : null;
  const chosen = formats.find(({ format }) => format === options.format);
  const losesWeights = hasWeights && chosen?.carriesWeights === false;
  return (
    <Card aria-label="Export" className="divide-y *:p-3">
      <div data-needs={isOver && exports.length > 0 ? "reviewer" : undefined} className="space-y-3">
        <p data-only="viewer" className="text-muted">
          Its files appear here once it has been exported.
        </p>
        <div data-needs="reviewer" className="flex flex-wrap items-end gap-3">
          <Field label="Format">
            <Select
              value={options.format}
              onChange={({ target }) => setOptions({ ...options, format: target.value })}
            >
              {formats.map(({ format, label }) => (
                <option key={format} value={format}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Commands">
            <Select
              value={options.commands}
              onChange={({ target }) => setOptions({ ...options, commands: target.value })}
            >
              {Object.entries(COMMAND_FORM_LABELS).map(([form, label]) => (
                <option key={form} value={form}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <Button
            disabled={busy || job?.isAtWork || (losesWeights && !options.dropWeights)}
            onClick={() =>
              run(
                () => exportDatasetAction({ id, ...options }),
                (jobId) => {
                  setAwaitedId(jobId);
                  router.refresh();
                },
              )
            }
          >
            Export
          </Button>
        </div>
        {losesWeights && (
          <Checkbox
            checked={options.dropWeights}
            onChange={(dropWeights) => setOptions({ ...options, dropWeights })}
          >
            {chosen.label} has no sample weights. Export without this dataset’s quality weights
          </Checkbox>
        )}
        <ErrorNotice error={error ?? refusal} />
        {!isOver && <JobProgress key={job.id} job={job} />}
      </div>
      {exports.map(({ format, label, commands, files }) => {
        const address = (file?: string): string =>
          href(`/api/datasets/${id}/${format}`, { commands: commands !== "source" && commands, file });
        const name =
          commands === "source" ? label : `${label}, with ${COMMAND_FORM_LABELS[commands].toLowerCase()}`;
        return (
          <div
            key={name}
            role="group"
            aria-label={name}
            className="flex flex-wrap items-center gap-x-3 gap-y-1"
          >
            <span className="font-medium">{name}</span>
            {files.map((file) => (
              <a key={file} href={address(file)} download className="font-mono text-xs link">
                {file}
              </a>
            ))}
            <a href={address()} download className={buttonClass("primary", "ml-auto")}>
              <Download /> Download
            </a>
          </div>
        );
      })}
    </Card>
  );
}
