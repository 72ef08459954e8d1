// A specific may have been seen at any turn, so a check needs the whole trajectory. While a reviewer edits, it is kept in
// memory, and each use asks the database only whether it has changed.
import { db } from "../platform/db/client";
import { getTrajectory, noSuchTrajectory } from "../trajectory/list-trajectories";
import { loadCheckable, refreshCheckable, type Checkable } from "./load-checkable";
import { loadSwitchedOff } from "./settings";
import { wordingOf } from "./text/words";

const MAX_KEPT = 4;
const MAX_IDLE_MS = 5 * 60_000;
const BLOCK_TURNS = 100;

interface Stamps {
  /** Changes with the transcript: whatever writes a turn also writes the `TrajectoryText`. */
  text: string;
  /** Changes with any review state: `changeTurns` always writes the `Trajectory`. */
  state: string;
}

interface Kept extends Stamps {
  trajectory: Checkable;
  /** A hash of the current rewrites in each block of turns. */
  blocks: Map<number, string>;
}

// Next loads this module once for each of its bundles, and a draft's checks and its saving should share one copy.
const shared = globalThis as {
  filmroomCheckables?: Map<string, { loading: Promise<Kept | undefined>; expiry: NodeJS.Timeout }>;
};
const recent = (shared.filmroomCheckables ??= new Map<string, never>());

/** Gives what `loadCheckable` would, for a trajectory that is checked again and again. */
export async function openCheckable(trajectoryId: string): Promise<Checkable> {
  // One at a time, so that checks which arrive during the first load do not each repeat it.
  const loading = Promise.resolve(recent.get(trajectoryId)?.loading).then((kept) =>
    update(trajectoryId, kept),
  );
  forget(trajectoryId);
  recent.set(trajectoryId, {
    loading: loading.catch(() => undefined),
    expiry: setTimeout(() => forget(trajectoryId), MAX_IDLE_MS).unref(),
  });
  for (const id of [...recent.keys()].slice(0, -MAX_KEPT)) forget(id);
  const [{ trajectory }, off] = await Promise.all([loading, loadSwitchedOff()]);
  // A copy, since saving changes the wordings before it is known to succeed.
  return { ...trajectory, off, wordings: new Map(trajectory.wordings) };
}

function forget(trajectoryId: string): void {
  clearTimeout(recent.get(trajectoryId)?.expiry);
  recent.delete(trajectoryId);
}

/** Stamps and hashes are read before what they stand for, so that they are never the newer. */
async function update(id: string, kept: Kept | undefined): Promise<Kept> {
  // `xmin` is the transaction that last wrote a row.
  const [stamps] = await db().$queryRaw<Stamps[]>`
    SELECT concat_ws(' ', t."importedAt", x.xmin) AS text, t.xmin::text AS state
    FROM "Trajectory" t JOIN "TrajectoryText" x ON x."trajectoryId" = t.id WHERE t.id = ${id}`;
  if (!stamps) throw noSuchTrajectory(id);
  if (kept?.text !== stamps.text) {
    const blocks = await hashBlocks(id);
    return { ...stamps, blocks, trajectory: await loadCheckable(id) };
  }
  const trajectory = { ...kept.trajectory };
  await refreshCheckable(db(), trajectory);
  if (kept.state === stamps.state) return { ...kept, trajectory };

  const blocks = await hashBlocks(id);
  const changed = [...blocks.keys()].filter((block) => blocks.get(block) !== kept.blocks.get(block));
  trajectory.row = await getTrajectory(id);
  trajectory.wordings = await withBlocksRead(trajectory, changed);
  return { ...stamps, blocks, trajectory };
}

async function hashBlocks(id: string): Promise<Kept["blocks"]> {
  const rows = await db().$queryRaw<{ block: number; hash: string }[]>`
    SELECT "turnIndex" / ${BLOCK_TURNS}::int AS block, coalesce(sum(hashtextextended("textHash", "turnIndex")), 0)::text AS hash
    FROM "TurnState" LEFT JOIN "Rewrite" USING ("trajectoryId", "turnIndex", version)
    WHERE "trajectoryId" = ${id} GROUP BY 1`;
  return new Map(rows.map(({ block, hash }) => [block, hash]));
}

async function withBlocksRead(
  { trajectoryId, wordings: before }: Checkable,
  blocks: number[],
): Promise<Checkable["wordings"]> {
  const turns = blocks.flatMap((block) =>
    Array.from({ length: BLOCK_TURNS }, (_, offset) => block * BLOCK_TURNS + offset),
  );
  const rows = await db().$queryRaw<{ turnIndex: number; thought: string | null }[]>`
    SELECT "turnIndex", thought FROM "TurnState" LEFT JOIN "Rewrite" USING ("trajectoryId", "turnIndex", version)
    WHERE "trajectoryId" = ${trajectoryId} AND "turnIndex" = ANY(${turns}::int[])`;
  const wordings = new Map(before);
  for (const { turnIndex, thought } of rows)
    if (thought === null) wordings.delete(turnIndex);
    else wordings.set(turnIndex, wordingOf(thought));
  return wordings;
}
