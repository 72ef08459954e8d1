"use client";

import { Download } from "lucide-react";
import { importResultsAction } from "@/app/training/actions";
import { useAction } from "../helpers/use-action";
import { uploadFiles } from "../import/upload-files";
import { buttonClass } from "../ui/button";
import { Card } from "../ui/card";
import { Field } from "../ui/field";
import { ErrorNotice } from "../ui/notice";

/** Without a bundle, the card only imports results that were copied from a cluster. */
export function BundleCard({ id, hasBundle }: { id: string; hasBundle: boolean }) {
  const { busy, error, run } = useAction();
  const send = (file: File) =>
    uploadFiles([{ path: "results.zip", file }], () => undefined, new AbortController().signal).then(
      (uploadId) => importResultsAction({ id, uploadId }),
      (failure: Error) => ({ ok: false as const, error: failure.message }),
    );
  return (
    <Card aria-label="Bundle" data-needs={hasBundle ? undefined : "admin"} className="space-y-3 p-4">
      {hasBundle && (
        <div className="flex flex-wrap items-center gap-4">
          <p className="flex-1 basis-72">
            The bundle holds the data, the trainer and its settings. Unzip it on the machine that will train,
            and run <code className="font-mono">python3 run.py</code>, or on Slurm,{" "}
            <code className="font-mono">sbatch run.sbatch</code>.
          </p>
          <a href={`/api/runs/${id}/bundle`} download className={buttonClass("primary")}>
            <Download /> Download the bundle
          </a>
        </div>
      )}
      <div data-needs="admin">
        <Field
          label="Import its results"
          hint={busy ? "Importing…" : "The results.zip that a finished training run writes."}
        >
          <input
            type="file"
            accept=".zip"
            disabled={busy}
            className="file:mr-3 file:h-8 file:rounded-md file:border file:px-2.5 file:font-medium"
            onChange={({ target }) => {
              const file = target.files?.[0];
              target.value = "";
              if (file) run(() => send(file));
            }}
          />
        </Field>
      </div>
      <ErrorNotice error={error} />
    </Card>
  );
}
