import { z } from "zod";
import { db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";

export const collectionNameSchema = z
  .string()
  .trim()
  .min(1, "A collection needs a name.")
  .max(200, "A collection's name can have at most 200 characters.");

// Short transactions, so that reviewers on the embedded database are not kept waiting.
const DELETE_BATCH = 20;

/** Deletes a collection with the trajectories and tournaments that are in no other. Frozen datasets keep their files. */
export async function deleteCollection(name: string): Promise<void> {
  const collection = await db().collection.findUnique({ where: { name } });
  if (!collection) throw new FilmroomError("not-found", `There is no collection "${name}".`);
  const onlyHere = {
    collections: { some: { collectionId: collection.id }, every: { collectionId: collection.id } },
  };
  while ((await db().trajectory.deleteMany({ where: onlyHere, limit: DELETE_BATCH })).count > 0);
  await db().tournament.deleteMany({ where: { ...onlyHere, trajectories: { none: {} } } });
  await db().collection.deleteMany({ where: { id: collection.id } });
}
