import { behaviorRows } from "../../behavior/store-behavior";
import { setEachLabels } from "../../curation/labels/write-labels";
import { db, joinSql, sql, type Db, type Sql } from "../../platform/db/client";
import { insertRows } from "../../platform/db/insert-rows";
import { idFrom } from "../../platform/hash";
import { firstCounters, insertTurnStates } from "../../turns/turn-state";
import { markRows } from "../same-run/marks";
import { sketchOf } from "../same-run/sketch";
import { trajectoryRow, type PreparedRun, type ScoredRun } from "./prepare-run";

const IF_FRESH = sql`WHERE "trajectoryId" IN (SELECT id FROM fresh)`;

/**
 * Stores trajectories atomically, adds all of them to the collection, and returns the new ones. It is one statement
 * rather than a transaction, so that the embedded database is not locked while this process parses the next files.
 */
export async function storeTrajectories(batch: ScoredRun[], collectionId: number): Promise<PreparedRun[]> {
  const all = batch.map((one) => ({ ...one, id: idFrom(one.contentHash) }));
  const distinct = all.filter((one, position) => all.findIndex(({ id }) => id === one.id) === position);
  const rows = distinct.map((one) => ({
    ...trajectoryRow(one),
    labels: one.labels,
    ...one.scored.columns,
    ...firstCounters(one.run.turns),
  }));
  const texts = distinct.map((one) => ({ ...textRow(one), trajectoryId: one.id }));
  const turns = distinct.flatMap(({ id, run }) => run.turns.map((turn) => ({ ...turn, trajectoryId: id })));
  const behavior = distinct.flatMap(({ id, scored }) => behaviorRows(id, scored));
  const marks = distinct.flatMap((one) => markRows(one.id, one.marks));

  // The insert decides what is new, so that two concurrent imports cannot both count a run as new.
  const inserted = await db().$queryRaw<{ id: string }[]>`
    WITH fresh AS (${insertRows("Trajectory", rows, sql`ON CONFLICT DO NOTHING RETURNING id`)}),
      texts AS (${insertRows("TrajectoryText", texts, IF_FRESH)}),
      turns AS (${insertRows("Turn", turns, IF_FRESH)}),
      states AS (${insertTurnStates(turns, IF_FRESH)}),
      behavior AS (${insertRows("TurnBehavior", behavior, IF_FRESH)}),
      marks AS (${insertRows("RunMark", marks, IF_FRESH)}),
      ${sourcesAndMembers(distinct, collectionId)}
    SELECT id FROM fresh`;
  const fresh = distinct.filter((one) => inserted.some(({ id }) => id === one.id));
  await addLaterFacts(
    db(),
    all.filter((one) => !fresh.includes(one)),
  );
  return fresh;
}

export function textRow({ run, secrets }: PreparedRun) {
  const { system, task, tools, closing, submission } = run;
  return {
    system,
    task,
    tools: tools && JSON.stringify(tools),
    closing,
    submission,
    secrets,
    sketch: sketchOf(run),
  };
}

/** A run, with the id of the trajectory that it belongs to. */
export type MatchedRun = PreparedRun & { id: string };

/** Records the runs as sources of their stored trajectories, and adds those trajectories to the collection. */
export async function linkToStored(tx: Db, runs: MatchedRun[], collectionId: number): Promise<void> {
  await tx.$executeRaw`WITH ${sourcesAndMembers(runs, collectionId)} SELECT`;
  await addLaterFacts(tx, runs);
}

/** The same for a record that is already stored, which is not stored twice. */
export async function joinCollection(run: MatchedRun, collectionId: number): Promise<void> {
  const member = { collectionId, trajectoryId: run.id };
  await db().collectionTrajectory.createMany({ data: member, skipDuplicates: true });
  await addLaterFacts(db(), [run]);
}

function sourcesAndMembers(runs: MatchedRun[], collectionId: number): Sql {
  const sources = runs.map(
    ({ id, contentHash, path, run, gzip }) => sql`(${contentHash}, ${id}, ${path}, ${run.format}, ${gzip})`,
  );
  const members = runs.map(({ id }) => ({ collectionId, trajectoryId: id }));
  return sql`
    sources AS (INSERT INTO "Source" ("contentHash", "trajectoryId", path, format, gzip)
      VALUES ${joinSql(sources)} ON CONFLICT DO NOTHING),
    members AS (${insertRows("CollectionTrajectory", members, sql`ON CONFLICT DO NOTHING`)})`;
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
  for (const matched of runs) {
    const { id, run } = matched;
    const { name, title, tournamentId, arena, player, round, model } = trajectoryRow(matched);
    if (tournamentId) {
      await tx.trajectory.updateMany({
        where: { id, tournamentId: null },
        data: { name, title, tournamentId, arena, player, round },
      });
    } else if (run.outcome) {
      await tx.trajectory.updateMany({ where: { id, outcome: null }, data: { outcome: run.outcome } });
    }
    const { givenTask, givenRepository } = matched.description;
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
