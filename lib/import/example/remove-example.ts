// The example is its own trajectories and tournaments, and not the collection that holds them: the user may rename
// that, and import into it.
import { removeCollections } from "../../curation/collections/stored-queries";
import { rememberForDatasets } from "../../curation/hold-outs/dataset-overlap";
import { db, type Db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { NOT_RETRACTED } from "../../turns/conditions";
import { requireNoRunningJob } from "../collections";
import { EXAMPLES } from "./examples";

const AUTHOR = "model-written example";
const TASK_PREFIX = "example__shelfmark-";

const TRAJECTORY_IDS = Object.values(EXAMPLES).flatMap(({ trajectoryIds }) => trajectoryIds);
const TOURNAMENT_IDS = Object.values(EXAMPLES).flatMap(({ tournamentIds }) => tournamentIds);

const inNoOtherCollection = { collections: { some: {}, every: { collection: { isExample: true } } } };
/** The example's trajectories that no collection of the user's holds. */
export const onlyInExample = { id: { in: TRAJECTORY_IDS }, ...inNoOtherCollection };

/** What removing the example would take with it. Its own rewrites are not counted. */
export interface ExampleRemoval {
  trajectories: number;
  rewrites: number;
  verdicts: number;
  comments: number;
  /** Those in its collection that stay: the user's own, and any that another collection holds too. */
  kept: number;
}

/**
 * Deletes every example's trajectories, tournaments and reports, but none that another collection holds. A collection that has
 * anything else in it stays, as an ordinary one. If the user may have worked on the example and has not confirmed,
 * this deletes nothing, and gives what would go.
 */
export async function removeExample({ confirmed }: { confirmed: boolean }): Promise<ExampleRemoval | null> {
  await requireNoRunningJob();
  return db().$transaction(async (tx) => {
    // So that no verdict arrives between the count and the deletion.
    await tx.$executeRaw`SELECT FROM "Trajectory" WHERE id = ANY(${TRAJECTORY_IDS}::text[]) ORDER BY id FOR UPDATE`;
    if ((await tx.collection.count({ where: { isExample: true } })) === 0)
      throw new FilmroomError("not-found", "The example has been removed already.");
    const removal = await previewRemoval(tx);
    const { rewrites, verdicts, comments } = removal;
    if (!confirmed && (rewrites + verdicts + comments > 0 || (await mayHoldOtherWork(tx)))) return removal;

    const collection = { isExample: true };
    await rememberForDatasets(tx, isSelected("t", { ids: TRAJECTORY_IDS }));
    await tx.trajectory.deleteMany({ where: onlyInExample });
    await tx.collectionTrajectory.deleteMany({ where: { collection, trajectoryId: { in: TRAJECTORY_IDS } } });
    await tx.tournament.deleteMany({
      where: { id: { in: TOURNAMENT_IDS }, ...inNoOtherCollection, trajectories: { none: {} } },
    });
    const emptied = {
      id: { in: TOURNAMENT_IDS },
      trajectories: { none: { collections: { some: { collection } } } },
    };
    await tx.collectionTournament.deleteMany({ where: { collection, tournament: emptied } });
    const entries = {
      none: { trajectoryId: { not: null } },
      // A report of the user's that is still waiting for its runs names other tasks.
      every: { name: { startsWith: TASK_PREFIX } },
    };
    await tx.outcomeReport.deleteMany({ where: { collection, entries } });
    await removeCollections(tx, { ...collection, trajectories: { none: {} }, tournaments: { none: {} } });
    await tx.collection.updateMany({ where: collection, data: { isExample: false } });
    return null;
  });
}

async function previewRemoval(tx: Db): Promise<ExampleRemoval> {
  const turn = { trajectory: onlyInExample };
  const trajectories = await tx.trajectory.count({ where: onlyInExample });
  const held = await tx.trajectory.count({
    where: { collections: { some: { collection: { isExample: true } } } },
  });
  const ownRewrites = await tx.rewrite.count({
    where: { turn, version: 1, origin: "imported", author: AUTHOR },
  });
  return {
    trajectories,
    rewrites: (await tx.rewrite.count({ where: { turn } })) - ownRewrites,
    verdicts: await tx.verdict.count({ where: { turn, ...NOT_RETRACTED } }),
    comments: await tx.comment.count({ where: { turn } }),
    kept: held - trajectories,
  };
}

/** Any job counts: a pilot or a judge leaves results, and an import of the example's own files leaves no other trace. */
async function mayHoldOtherWork(tx: Db): Promise<boolean> {
  const [{ hasJobs }] = await tx.$queryRaw<[{ hasJobs: boolean }]>`
    SELECT EXISTS (SELECT FROM "Job" WHERE input->>'from' IS DISTINCT FROM 'example' AND kind <> 'upgrade') AS "hasJobs"`;
  const dismissed = {
    turns: { some: { rewrites: { some: { findings: { some: { dismissedBy: { not: null } } } } } } },
  };
  const labelled = { bulkChanges: { some: { action: { field: { path: ["kind"], equals: "label" } } } } };
  const marked = await tx.trajectory.count({
    where: {
      ...onlyInExample,
      OR: [{ excludedBy: { not: null } }, { heldOut: true }, { note: { not: null } }, labelled, dismissed],
    },
  });
  const changedTournaments = await tx.tournament.count({
    where: {
      id: { in: TOURNAMENT_IDS },
      OR: [{ heldOut: true }, { players: { some: { countsAs: { not: null } } } }],
    },
  });
  return hasJobs || marked + changedTournaments > 0;
}
