import { setEachLabels } from "../../curation/labels/write-labels";
import { db, joinSql, sql, type Db } from "../../platform/db/client";
import { copyRows, encodeRows, loadColumnTypes, type ColumnTypes } from "../../platform/db/copy-rows";
import { insertRows, type TableName } from "../../platform/db/insert-rows";
import { systemCode } from "../../platform/errors";
import { idFrom } from "../../platform/hash";
import { encodeRun, type EncodedRun } from "./encode-run";
import type { PreparedRun, ScoredRun } from "./prepare-run";

/** Each comes after those that it refers to. */
const TABLES: TableName[] = [
  ...(["Trajectory", "TrajectoryText", "Source", "RunMark", "CollectionTrajectory"] as const),
  ...(["Turn", "TurnState", "TurnBehavior"] as const),
];

// A unique violation or a deadlock: another import stored one of the runs first.
const CONFLICT = /^(23505|40P01)$/;
const MAX_CONFLICTS = 20;

export const loadRunColumnTypes = (): Promise<ColumnTypes> => loadColumnTypes(TABLES);

/** Stores trajectories atomically, adds all of them to the collection, and returns the new ones. */
export async function storeTrajectories(
  batch: EncodedRun[],
  collectionId: number,
  types: ColumnTypes,
): Promise<EncodedRun[]> {
  const all = batch.map((one) => ({ ...one, id: idFrom(one.contentHash) }));
  for (let conflicts = 0; ; conflicts++) {
    const taken = await takenKeys(all);
    const fresh = all.filter(({ id }) => !taken.has(id) && taken.add(id));
    const sources = fresh.filter(({ contentHash }) => !taken.has(contentHash)).map(sourceRow);
    const members = fresh.map(({ id }) => ({ collectionId, trajectoryId: id }));
    try {
      await copyRows(TABLES, [
        ...fresh.flatMap(({ rows }) => rows),
        encodeRows("Source", sources, types),
        encodeRows("CollectionTrajectory", members, types),
      ]);
    } catch (error) {
      if (CONFLICT.test(systemCode(error) ?? "") && conflicts < MAX_CONFLICTS) continue;
      throw error;
    }
    const others = all.filter((one) => !fresh.includes(one));
    if (others.length > 0) await linkToStored(db(), others, collectionId);
    return fresh;
  }
}

export async function storeTrajectory(run: ScoredRun, collectionId: number): Promise<void> {
  const types = await loadRunColumnTypes();
  await storeTrajectories([encodeRun(run, types)], collectionId, types);
}

/** Those of the runs' ids and content hashes that are stored. */
async function takenKeys(runs: MatchedRun[]): Promise<Set<string>> {
  const rows = await db().$queryRaw<{ key: string }[]>`
    SELECT id AS key FROM "Trajectory" WHERE id = ANY(${runs.map(({ id }) => id)}::text[]) UNION ALL
    SELECT "contentHash" FROM "Source" WHERE "contentHash" = ANY(${runs.map(({ contentHash }) => contentHash)}::text[])`;
  return new Set(rows.map(({ key }) => key));
}

/** A record, with the id of the trajectory that it belongs to. */
export interface MatchedRun extends Pick<
  PreparedRun,
  "contentHash" | "path" | "gzip" | "name" | "labels" | "facts" | "description"
> {
  id: string;
}

function sourceRow({ id, contentHash, path, facts, gzip }: MatchedRun) {
  return { contentHash, trajectoryId: id, path, format: facts.format, gzip };
}

/** Records the runs as sources of their stored trajectories, and adds those trajectories to the collection. */
export async function linkToStored(tx: Db, runs: MatchedRun[], collectionId: number): Promise<void> {
  const sources = runs.map((run) => sql`(${joinSql(Object.values(sourceRow(run)))})`);
  const members = runs.map(({ id }) => ({ collectionId, trajectoryId: id }));
  await tx.$executeRaw`
    WITH sources AS (INSERT INTO "Source" ("contentHash", "trajectoryId", path, format, gzip)
      VALUES ${joinSql(sources)} ON CONFLICT DO NOTHING)
    ${insertRows("CollectionTrajectory", members, sql`ON CONFLICT DO NOTHING`)}`;
  await addLaterFacts(tx, runs);
}

/** The same for a record that is already stored, which is not stored twice. */
export async function joinCollection(run: MatchedRun, collectionId: number): Promise<void> {
  const member = { collectionId, trajectoryId: run.id };
  await db().collectionTrajectory.createMany({ data: member, skipDuplicates: true });
  await addLaterFacts(db(), [run]);
}

/** A label that the trajectory already has stays, since a person may have set it. */
export async function addSourceLabels(tx: Db, runs: Pick<MatchedRun, "id" | "labels">[]): Promise<void> {
  const rows = runs.flatMap(({ id, labels }) =>
    Object.keys(labels).length > 0 ? { trajectoryId: id, labels } : [],
  );
  if (rows.length > 0) await setEachLabels(tx, rows, { keepExisting: true });
}

/** A run that was first imported alone gets its tournament, its task's id, its arena, its model or its outcome when that arrives. */
async function addLaterFacts(tx: Db, runs: MatchedRun[]): Promise<void> {
  await addSourceLabels(tx, runs);
  for (const { id, name, facts, description } of runs) {
    const { tournamentId, arena, player, round, model, outcome } = facts;
    const { title, givenTask, givenRepository } = description;
    if (tournamentId) {
      await tx.trajectory.updateMany({
        where: { id, tournamentId: null },
        data: { name, title, tournamentId, arena, player, round },
      });
    } else if (outcome) {
      await tx.trajectory.updateMany({ where: { id, outcome: null }, data: { outcome } });
    }
    if (givenTask) {
      await tx.trajectory.updateMany({
        where: { id, givenTask: null },
        data: {
          givenTask,
          task: givenTask,
          title,
          isCompared: false,
          ...(givenRepository && { givenRepository, repository: givenRepository }),
        },
      });
    }
    if (arena) await tx.trajectory.updateMany({ where: { id, arena: null }, data: { arena } });
    if (model) await tx.trajectory.updateMany({ where: { id, model: null }, data: { model } });
  }
}
