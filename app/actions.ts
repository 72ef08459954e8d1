"use server";

import { revalidatePath } from "next/cache";
import { z } from "zod";
import { deleteCollection, previewDeletion, renameCollection } from "@/lib/import/collections";
import { exampleNameSchema, type ExampleName } from "@/lib/import/example/examples";
import { removeExample } from "@/lib/import/example/remove-example";
import { startImport } from "@/lib/import/start-import";
import { collectionNameSchema } from "@/lib/trajectory/model/inputs";
import { act } from "./_server/action";

export async function deleteCollectionAction(name: string) {
  return act("admin", collectionNameSchema, name, async (parsed) => {
    await deleteCollection(parsed);
    revalidatePath("/");
  });
}

export async function previewDeletionAction(name: string) {
  return act("admin", collectionNameSchema, name, previewDeletion);
}

export async function renameCollectionAction(names: { name: string; newName: string }) {
  return act(
    "reviewer",
    z.object({ name: collectionNameSchema, newName: collectionNameSchema }),
    names,
    async ({ name, newName }) => {
      await renameCollection(name, newName);
      revalidatePath("/");
    },
  );
}

export async function loadExampleAction(example: ExampleName) {
  return act("reviewer", exampleNameSchema, example, (name) =>
    startImport({ from: "example", name }, "worker"),
  );
}

export async function removeExampleAction(request: { confirmed: boolean }) {
  return act("admin", z.object({ confirmed: z.boolean() }), request, async (parsed) => {
    const toConfirm = await removeExample(parsed);
    if (!toConfirm) revalidatePath("/");
    return toConfirm;
  });
}
