import { randomUUID } from "node:crypto";
import type { Checkable } from "../../checks/load-checkable";
import { openCheckable } from "../../checks/open-checkable";
import { db, type Db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { turnRef } from "../../trajectory/model/status";
import { changeOneTurn, changeTurns } from "../../turns/change-turns";
import { isBlind } from "../queue/orders";
import { modeOf } from "../queue/queue";
import { answerDraw, reopenDraw, undoOfLastAnswer } from "../spot-checks/answer-draw";
import { addSkip } from "./bulk-verdict";
import type { Change, ReviewStep, VersionName } from "./change";
import { addEdit, restoreVersion } from "./edit-rewrite";
import { addVerdict } from "./record-verdict";
import { addRetractions } from "./retract-verdict";

type Of<Kind> = Extract<ReviewStep, { kind: Kind }>;

/** In a spot check, a verdict or an edit is only an answer until the check ends. */
export async function applyChange(change: Change, reviewer: string): Promise<void> {
  const { requestId, step, trajectoryId } = change;
  const draw = drawOf(change);
  if (draw && (step.kind === "verdict" || step.kind === "edit"))
    return db().$transaction((tx) => answerDraw(tx, draw, { requestId, reviewer, step }));
  if (step.kind === "edit" || step.kind === "restore") {
    const trajectory = await openCheckable(trajectoryId);
    return changeTurns(trajectoryId, (tx) =>
      step.kind === "edit"
        ? edit(tx, trajectory, change, step, reviewer)
        : restore(tx, trajectory, change, step, reviewer),
    );
  }
  if (step.kind === "exclude")
    return changeTurns(trajectoryId, (tx) => setExclusion(tx, trajectoryId, step, reviewer));
  await changeOneTurn(change, async (tx) => {
    if (step.kind === "verdict") return judge(tx, change, step, reviewer);
    if (step.kind === "retract") return retract(tx, change, step.of, reviewer);
    if (step.kind === "skip") return addSkip(tx, { ...turnRef(change), version: step.version }, reviewer);
    if ((await tx.turnState.count({ where: turnRef(change) })) === 0)
      throw new FilmroomError("not-found", `There is no turn ${change.turnIndex}.`);
    await tx.comment.createMany({
      data: { ...turnRef(change), id: requestId, author: reviewer, text: step.text },
      skipDuplicates: true,
    });
  });
}

/** Takes back the reviewer's latest answer in a spot check, and returns whether there was one. */
export async function undoLastAnswer(spotCheck: number, reviewer: string): Promise<boolean> {
  const undo = await undoOfLastAnswer(spotCheck, reviewer);
  const queue = { selection: {}, order: "trajectory", spotCheck } as const;
  if (undo) await applyChange({ ...undo, requestId: randomUUID(), queue }, reviewer);
  return undo !== null;
}

const drawOf = (change: Change) =>
  change.queue.spotCheck === undefined
    ? undefined
    : { ...turnRef(change), spotCheckId: change.queue.spotCheck };

async function judge(
  tx: Db,
  change: Change,
  { verdict, seconds, textHash, ...step }: Of<"verdict">,
  reviewer: string,
): Promise<void> {
  const { requestId, queue } = change;
  const version = await versionNamed(tx, change, step.version);
  await addVerdict(
    tx,
    { ...turnRef(change), ...verdict, requestId, version, textHash, seconds, mode: modeOf(queue) },
    reviewer,
  );
}

async function retract(tx: Db, change: Change, requestId: string, reviewer: string): Promise<void> {
  const draw = drawOf(change);
  if (draw) await reopenDraw(tx, draw, requestId, reviewer);
  await addRetractions(tx, { requestId, ...turnRef(change) }, reviewer, { wasBlind: isBlind(change.queue) });
}

async function edit(
  tx: Db,
  trajectory: Checkable,
  change: Change,
  { text, ...step }: Of<"edit">,
  reviewer: string,
): Promise<void> {
  const { requestId } = change;
  const replaces = await versionNamed(tx, change, step.replaces);
  await addEdit(tx, trajectory, { ...turnRef(change), requestId, replaces, text }, reviewer);
}

async function restore(
  tx: Db,
  trajectory: Checkable,
  change: Change,
  { replaces, version, seenReviewers = [] }: Of<"restore">,
  reviewer: string,
): Promise<void> {
  if (drawOf(change) && typeof replaces === "string") {
    await retract(tx, change, replaces, reviewer);
    if (!(await editOf(tx, change, replaces))) return;
  }
  await restoreVersion(tx, trajectory, {
    ...turnRef(change),
    replaces: await versionNamed(tx, change, replaces),
    version: await versionNamed(tx, change, version),
    seenReviewers: [reviewer, ...seenReviewers],
  });
}

/** An excluded trajectory keeps its rewrites and verdicts, which count again if it is brought back. Call it inside `changeTurns`. */
export async function setExclusion(
  tx: Db,
  id: string,
  { isExcluded, note }: { isExcluded: boolean; note?: string },
  reviewer: string,
): Promise<void> {
  const data = isExcluded
    ? { excludedBy: reviewer, exclusionNote: note ?? null }
    : { excludedBy: null, exclusionNote: null };
  await tx.trajectory.update({ where: { id }, data });
}

const editOf = (tx: Db, change: Change, requestId: string) =>
  tx.rewrite.findFirst({ where: { ...turnRef(change), requestId }, select: { version: true } });

async function versionNamed(tx: Db, change: Change, name: VersionName): Promise<number | null> {
  if (typeof name !== "string") return name;
  const made = await editOf(tx, change, name);
  if (!made)
    throw new FilmroomError(
      "conflict",
      `The edit of turn ${change.turnIndex} was refused. Its draft is still there.`,
    );
  return made.version;
}
