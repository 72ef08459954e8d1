"use client";

import { useRef, useState, type SubmitEvent } from "react";
import { importUploadAction } from "@/app/import/actions";
import { plural } from "@/lib/platform/text/plural";
import { useJobStart } from "../jobs/use-job-start";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Field, Input } from "../ui/field";
import { ErrorNotice } from "../ui/notice";
import { ProgressBar } from "../ui/progress-bar";
import { addFiles, suggestedCollection, topLevelNames } from "./chosen-files";
import { DropZone } from "./drop-zone";
import { uploadFiles, type ChosenFile } from "./upload-files";

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export function ImportForm({ collections }: { collections: string[] }) {
  const { busy, error, start } = useJobStart();
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const [typedName, setTypedName] = useState<string | null>(null);
  const [sent, setSent] = useState(0);
  const upload = useRef<AbortController>(null);
  const collection = typedName ?? suggestedCollection(files);
  const size = files.reduce((sum, { file }) => sum + file.size, 0);

  async function uploadAndImport(signal: AbortSignal) {
    try {
      return await importUploadAction({ uploadId: await uploadFiles(files, setSent, signal), collection });
    } catch (failure) {
      return {
        ok: false as const,
        error: signal.aborted ? "The upload was cancelled." : (failure as Error).message,
      };
    }
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const { signal } = (upload.current = new AbortController());
    setSent(0);
    start(() => uploadAndImport(signal));
  }

  return (
    <form onSubmit={submit} className="space-y-4">
      <DropZone disabled={busy} onFiles={(dropped) => setFiles((chosen) => addFiles(chosen, dropped))} />
      {files.length > 0 && (
        <Card className="space-y-4 p-4">
          <div>
            <h2 className="font-medium">
              {plural(files.length, "file")}, {megabytes(size)}
            </h2>
            <p className="line-clamp-2 wrap-anywhere text-muted">
              {topLevelNames(files).slice(0, 20).join(", ")}
            </p>
          </div>
          <Field label="Collection" hint="A new name, or one that exists to add to it.">
            <Input
              required
              maxLength={200}
              list="collections"
              value={collection}
              onChange={({ target }) => setTypedName(target.value)}
            />
          </Field>
          <datalist id="collections">
            {collections.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          {busy && <ProgressBar label="Upload" fraction={size > 0 ? sent / size : 1} />}
          <ErrorNotice error={error} />
          <div className="flex items-center gap-2">
            <Button type="submit" tone="primary" disabled={busy}>
              Import
            </Button>
            <Button onClick={() => (busy ? upload.current?.abort() : setFiles([]))}>
              {busy ? "Cancel" : "Clear"}
            </Button>
            {busy && (
              <span className="text-muted">
                Uploading: {megabytes(sent)} of {megabytes(size)}
              </span>
            )}
          </div>
        </Card>
      )}
      <p className="text-muted">
        Files that are already on this machine import faster with{" "}
        <code className="text-xs text-ink">filmroom import PATH</code>.
      </p>
    </form>
  );
}
