import { randomUUID } from "node:crypto";
import { z } from "zod";
import { LABEL_LIMITS, labelChangesSchema } from "../../curation/labels/label";
import { setEachLabels, setNotes } from "../../curation/labels/write-labels";
import type { Db } from "../../platform/db/client";
import type { Trajectory } from "../../platform/db/generated/client";
import { FilmroomError } from "../../platform/errors";
import { hashOf, idFrom } from "../../platform/hash";
import { turnSchema, type Turn } from "../../trajectory/model/turn";
import { changeTurns, recount } from "../../turns/change-turns";
import { copyBareTurns, moveComments, moveReviews, turnsWithWork } from "../../turns/move-turns";
import { matchTurns } from "../same-run/match-turns";

const EXCLUDED_BY = "Filmroom";

/** A duplicate is excluded like any other run, so it enters no queue, job or dataset, and a reviewer can bring it back. */
const asDuplicateOf = (id: string, exclusionNote: string) => ({
  duplicateOf: id,
  excludedBy: EXCLUDED_BY,
  exclusionNote,
});

export async function storedTurns(tx: Db, trajectoryId: string): Promise<Turn[]> {
  return z
    .array(turnSchema)
    .parse(await tx.turn.findMany({ where: { trajectoryId }, orderBy: { index: "asc" } }));
}

/**
 * Retires a trajectory whose steps `keptId` also holds. Its rewrites and verdicts go to that one, except where a person
 * has reviewed the turn there. Returns the turns on which a person's work stays behind.
 */
export function retireCopy(id: string, keptId: string): Promise<number[]> {
  return changeTurns([id, keptId], (tx) =>
    retire(tx, id, keptId, `Trajectory ${keptId} holds the same run.`),
  );
}

/** The same, unless either has been retired, excluded or called distinct since they were compared. */
export function retireNearCopy(id: string, keptId: string): Promise<boolean> {
  return changeTurns([id, keptId], async (tx) => {
    const where = { id: { in: [id, keptId] }, duplicateOf: null, excludedBy: null, isDistinct: false };
    if ((await tx.trajectory.count({ where })) < 2) return false;
    await retire(tx, id, keptId, `It is a copy of trajectory ${keptId}.`);
    return true;
  });
}

/** A person's word that a trajectory is a run of its own. No later import or upgrade makes it a duplicate again. */
export function markDistinct(id: string): Promise<void> {
  return changeTurns(id, async (tx) => {
    const { duplicateOf, isDistinct, excludedBy } = await tx.trajectory.findUniqueOrThrow({ where: { id } });
    if (!duplicateOf && !isDistinct)
      throw new FilmroomError("conflict", `Trajectory ${id} is not a duplicate.`);
    await tx.trajectory.update({
      where: { id },
      data: {
        duplicateOf: null,
        isDistinct: true,
        // It lost its marks when it was retired.
        markedWith: 0,
        ...(excludedBy === EXCLUDED_BY && { excludedBy: null, exclusionNote: null }),
      },
    });
  });
}

async function retire(tx: Db, id: string, keptId: string, exclusionNote: string): Promise<number[]> {
  const work = await turnsWithWork(tx, id);
  const keptWork = new Map((await turnsWithWork(tx, keptId)).map((turn) => [turn.turnIndex, turn]));
  const badActions = work.flatMap(({ badAction, turnIndex }) => (badAction ? turnIndex : []));
  const pairs = matchTurns(await storedTurns(tx, id), await storedTurns(tx, keptId), badActions);
  const moves = new Map<number, number>();
  for (const { turnIndex, isReviewed, hasRewrite } of work) {
    const keptIndex = pairs.get(turnIndex);
    if (!keptIndex) continue;
    const kept = keptWork.get(keptIndex);
    if (!kept?.isReviewed && (isReviewed || (hasRewrite && !kept?.hasRewrite)))
      moves.set(turnIndex, keptIndex);
  }
  await moveReviews(tx, id, keptId, moves);
  await moveComments(tx, id, keptId, pairs);

  const copy = await tx.trajectory.update({
    where: { id },
    data: asDuplicateOf(keptId, exclusionNote),
  });
  await tx.trajectory.updateMany({ where: { duplicateOf: id }, data: { duplicateOf: keptId } });
  await tx.runMark.deleteMany({ where: { trajectoryId: id } });
  await shareCollections(tx, id, keptId);
  const kept = await tx.trajectory.findUniqueOrThrow({ where: { id: keptId } });
  await tx.trajectory.update({
    where: { id: keptId },
    data: {
      heldOut: kept.heldOut || copy.heldOut,
      outcome: kept.outcome ?? copy.outcome,
      ...(!kept.tournamentId && copy.tournamentId && placeInTournament(copy)),
      // The rewrites that it has gained are checked against its own turns.
      ...(moves.size > 0 && { checkedWith: kept.checkedWith ?? copy.checkedWith, checkedInputs: null }),
    },
  });
  await shareLabelsAndNote(tx, copy, kept);
  return (await turnsWithWork(tx, id)).flatMap((turn) =>
    turn.isReviewed || turn.hasComment ? turn.turnIndex : [],
  );
}

async function shareLabelsAndNote(tx: Db, copy: Trajectory, kept: Trajectory): Promise<void> {
  const own = labelChangesSchema.parse(kept.labels);
  const added = Object.entries(labelChangesSchema.parse(copy.labels))
    .filter(([name]) => !Object.hasOwn(own, name))
    .slice(0, LABEL_LIMITS.perTrajectory - Object.keys(own).length);
  if (added.length > 0)
    await setEachLabels(tx, [{ trajectoryId: kept.id, labels: Object.fromEntries(added) }], {
      keepExisting: true,
    });
  if (copy.note && !kept.note) await setNotes(tx, [{ trajectoryId: kept.id, note: copy.note }]);
}

function placeInTournament({ tournamentId, arena, player, round, invalidSubmission }: Trajectory) {
  return { tournamentId, arena, player, round, invalidSubmission };
}

/** Keeps a trajectory's present turns as a duplicate of it, which takes the rewrites, verdicts and comments of `turns`. */
export async function setAside(tx: Db, id: string, turns: number[]): Promise<string> {
  const copyId = idFrom(hashOf(randomUUID()));
  const row = await tx.trajectory.findUniqueOrThrow({ where: { id }, omit: { position: true } });
  await tx.trajectory.create({
    data: {
      ...row,
      ...asDuplicateOf(
        id,
        `An earlier reading of trajectory ${id}, kept for the work on turns that have changed.`,
      ),
      id: copyId,
      name: `${row.name} (earlier reading)`,
      title: `${row.title} (earlier reading)`,
      behaviorCounts: row.behaviorCounts ?? {},
      labels: row.labels ?? {},
    },
  });
  await copyBareTurns(tx, id, copyId);
  await shareCollections(tx, id, copyId);
  const pairs = new Map(turns.map((index) => [index, index]));
  await moveReviews(tx, id, copyId, pairs);
  await moveComments(tx, id, copyId, pairs);
  await recount(tx, [copyId]);
  return copyId;
}

export async function shareCollections(tx: Db, from: string, to: string): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "CollectionTrajectory" ("collectionId", "trajectoryId", "isChosen")
    SELECT "collectionId", ${to}, "isChosen" FROM "CollectionTrajectory" WHERE "trajectoryId" = ${from}
    ON CONFLICT DO NOTHING`;
}
