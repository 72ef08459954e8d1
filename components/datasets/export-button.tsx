"use client";

import { exportDatasetAction } from "@/app/datasets/actions";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function ExportButton({ datasetId }: { datasetId: string }) {
  const { busy, error, run } = useAction();
  return (
    <>
      <ErrorNotice error={error} />
      <Button disabled={busy} onClick={() => run(() => exportDatasetAction(datasetId))}>
        Export
      </Button>
    </>
  );
}
