import { loadCheckable } from "../checks/load-checkable";
import type { Db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { changeTurns } from "../trajectory/change-turns";
import { turnRef } from "../trajectory/status";
import type { Change, VersionName } from "./change";
import { addEdit, restoreVersion } from "./edit-rewrite";
import { setExclusion } from "./exclude-trajectory";
import { modeOf } from "./queue/queue";
import { addVerdict } from "./record-verdict";
import { addRetractions } from "./retract-verdict";
import { answerDraw, reopenDraw } from "./spot-checks/answer-draw";

/** In a spot check, the change and the answer that it gives are stored together or not at all. */
export async function applyChange(change: Change, reviewer: string): Promise<void> {
  const { requestId, queue, step } = change;
  const turn = turnRef(change);
  const draw = queue.spotCheck === undefined ? undefined : { ...turn, spotCheckId: queue.spotCheck };
  const trajectory = step.kind === "edit" && (await loadCheckable(turn.trajectoryId));

  await changeTurns(turn.trajectoryId, async (tx) => {
    const numbered = (name: VersionName) => versionNamed(tx, change, name);
    if (step.kind === "verdict") {
      const { verdict, seconds } = step;
      const version = await numbered(step.version);
      if (draw)
        await answerDraw(tx, draw, {
          requestId,
          reviewer,
          version,
          defect: verdict.decision === "reject" ? verdict.reason : null,
        });
      await addVerdict(
        tx,
        { ...turn, ...verdict, requestId, version, seconds, mode: modeOf(queue) },
        reviewer,
      );
    } else if (step.kind === "retract") {
      if (draw) await reopenDraw(tx, draw, step.of);
      await addRetractions(tx, step.of, [turn.trajectoryId], reviewer);
    } else if (step.kind === "edit" && trajectory) {
      const replaces = await numbered(step.replaces);
      if (draw) await answerDraw(tx, draw, { requestId, reviewer, version: replaces, defect: "edited" });
      await addEdit(tx, trajectory, { ...turn, requestId, replaces, text: step.text }, reviewer);
    } else if (step.kind === "restore") {
      if (draw && typeof step.replaces === "string") await reopenDraw(tx, draw, step.replaces);
      await restoreVersion(tx, {
        ...turn,
        replaces: await numbered(step.replaces),
        version: await numbered(step.version),
      });
    } else if (step.kind === "comment") {
      if ((await tx.turnState.count({ where: turn })) === 0)
        throw new FilmroomError("not-found", `There is no turn ${turn.turnIndex}.`);
      await tx.comment.createMany({
        data: { ...turn, id: requestId, author: reviewer, text: step.text },
        skipDuplicates: true,
      });
    } else if (step.kind === "exclude") {
      await setExclusion(tx, turn.trajectoryId, step, reviewer);
    }
  });
}

async function versionNamed(
  tx: Db,
  { trajectoryId, turnIndex }: Change,
  name: VersionName,
): Promise<number | null> {
  if (typeof name !== "string") return name;
  const edit = await tx.rewrite.findFirst({
    where: { trajectoryId, turnIndex, requestId: name },
    select: { version: true },
  });
  if (!edit)
    throw new FilmroomError(
      "conflict",
      `The edit of turn ${turnIndex} was refused. Its draft is still there.`,
    );
  return edit.version;
}
