import { deleteMadeCollection, orphansHome, type Orphans } from "../curation/collections/orphans";
import { currentParts, madeFrom } from "../curation/collections/read-collection";
import { removeCollections, renameInQueries } from "../curation/collections/stored-queries";
import { rememberForDatasets } from "../curation/hold-outs/dataset-overlap";
import { db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { isSelected } from "../trajectory/selection/selection-sql";
import { NOT_RETRACTED } from "../turns/conditions";

// Short transactions, so that reviewers on the embedded database are not kept waiting.
const DELETE_BATCH = 20;

export interface Deletion {
  trajectories: number;
  turns: number;
  rewrites: number;
  verdicts: number;
  tournaments: number;
  /** Trajectories that another collection also holds, which stay. */
  shared: number;
  /** It was made from others, so none of its trajectories is deleted. */
  isMade: boolean;
  /** Where those that no other collection holds would then move. */
  orphans: Orphans | null;
  /** The collections whose rules name it, and which could not be made again. */
  dependents: string[];
}

async function findCollection(name: string) {
  const collection = await db().collection.findUnique({ where: { name } });
  if (!collection) throw new FilmroomError("not-found", `There is no collection "${name}".`);
  const here = { collectionId: collection.id };
  const onlyHere = { collections: { some: here, every: here } };
  const ownTournaments = { ...onlyHere, trajectories: { every: onlyHere } };
  const isMade = (await currentParts(db(), name)).length > 0;
  return { id: collection.id, isMade, onlyHere, ownTournaments };
}

export async function renameCollection(name: string, newName: string): Promise<void> {
  const { id } = await findCollection(name);
  if (newName !== name && (await db().collection.count({ where: { name: newName } })) > 0) {
    throw new FilmroomError("conflict", `There is already a collection "${newName}".`);
  }
  await db().$transaction(async (tx) => {
    await tx.collection.update({ where: { id }, data: { name: newName } });
    await renameInQueries(tx, name, newName);
  });
}

/** What deleting a collection would take with it. */
export async function previewDeletion(name: string): Promise<Deletion> {
  const { id, isMade, onlyHere, ownTournaments } = await findCollection(name);
  const ofItsTurns = { where: { turn: { trajectory: onlyHere } } };
  const [own, members, rewrites, verdicts, tournaments, dependents] = await Promise.all([
    db().trajectory.aggregate({ where: onlyHere, _count: true, _sum: { turnCount: true } }),
    db().collectionTrajectory.count({ where: { collectionId: id } }),
    db().rewrite.count(ofItsTurns),
    db().verdict.count({ where: { ...ofItsTurns.where, ...NOT_RETRACTED } }),
    db().tournament.count({ where: ownTournaments }),
    madeFrom(id),
  ]);
  const kept = { shared: members - own._count, isMade, dependents };
  if (isMade) {
    const orphans = own._count > 0 ? { collection: orphansHome(name), trajectories: own._count } : null;
    return { trajectories: 0, turns: 0, rewrites: 0, verdicts: 0, tournaments: 0, ...kept, orphans };
  }
  return {
    trajectories: own._count,
    turns: own._sum.turnCount ?? 0,
    rewrites,
    verdicts,
    tournaments,
    ...kept,
    orphans: null,
  };
}

/**
 * Deletes a collection with the trajectories, tournaments and reports that no other needs. One that was made from others
 * takes nothing with it. Frozen datasets keep their files.
 */
export async function deleteCollection(name: string): Promise<void> {
  const { id, isMade, onlyHere, ownTournaments } = await findCollection(name);
  await requireNoRunningJob();
  if (isMade) return deleteMadeCollection({ id, name });
  await rememberForDatasets(db(), isSelected("t", { collection: name }));
  while ((await db().trajectory.deleteMany({ where: onlyHere, limit: DELETE_BATCH })).count > 0);
  await db().tournament.deleteMany({ where: ownTournaments });
  const speaksOfNoRun = { entries: { none: { trajectoryId: { not: null } } } };
  await db().outcomeReport.deleteMany({ where: { collectionId: id, ...speaksOfNoRun } });
  await db().$transaction((tx) => removeCollections(tx, { id }));
}

/** Until its job ends, a dataset's samples or a job's turns may still have to be read from the rows that would go. */
export async function requireNoRunningJob(): Promise<void> {
  const busy = await db().job.findFirst({
    // Indexing starts by itself, and skips what is deleted under it.
    where: { kind: { not: "index" }, status: { in: ["queued", "running"] }, leaseUntil: { gt: new Date() } },
  });
  if (busy)
    throw new FilmroomError(
      "conflict",
      `"${busy.title}" is still running. Let it finish, or cancel it, before deleting.`,
    );
}
