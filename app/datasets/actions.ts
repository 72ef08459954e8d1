"use server";

import { revalidatePath } from "next/cache";
import { z } from "zod";
import { freezeDataset, startExport } from "@/lib/datasets/freeze-dataset";
import { getDataset } from "@/lib/datasets/read-datasets";
import { datasetNameSchema, datasetSettingsSchema, type DatasetSettingsInput } from "@/lib/datasets/settings";
import { previewDataset } from "@/lib/datasets/turn-choices";
import { act } from "../_server/action";

const EXPORT = { runner: "worker", format: "messages" } as const;

export async function previewDatasetAction(settings: DatasetSettingsInput) {
  return act(datasetSettingsSchema, settings, previewDataset);
}

export async function freezeDatasetAction(dataset: { name: string; settings: DatasetSettingsInput }) {
  return act(
    z.object({ name: datasetNameSchema, settings: datasetSettingsSchema }),
    dataset,
    async ({ name, settings }) => {
      await freezeDataset(name, settings, EXPORT);
      revalidatePath("/datasets");
    },
  );
}

export async function exportDatasetAction(datasetId: string) {
  return act(z.uuid(), datasetId, async (id) => {
    await startExport(await getDataset({ id }), EXPORT);
    revalidatePath("/datasets");
  });
}
