import { setThoughts } from "../../checks/check-rewrite";
import { refreshCheckable, type Checkable } from "../../checks/load-checkable";
import { recheckTurns } from "../../checks/recheck";
import type { Db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { addRewrite } from "../../rewrite/add-rewrite";
import type { RewriteText } from "../../trajectory/model/rewrite-text";
import type { TurnRef } from "../../trajectory/model/status";
import { requireExecutedTurn } from "../../turns/change-turns";
import { NOT_RETRACTED } from "../../turns/conditions";
import { activeVerdicts } from "../../turns/review-status";
import { setCurrentVersion } from "../../turns/turn-state";

interface Replacement extends TurnRef {
  /** The version that was on screen, or null if there was none. */
  replaces: number | null;
}

/** A person's edit is a new version, pending like any other. */
export async function addEdit(
  tx: Db,
  trajectory: Checkable,
  edit: Replacement & { requestId: string; text: RewriteText },
  reviewer: string,
): Promise<void> {
  const { trajectoryId, turnIndex, requestId, replaces, text } = edit;
  const { version } = await requireExecutedTurn(tx, edit);
  if ((await tx.rewrite.count({ where: { trajectoryId, turnIndex, requestId } })) > 0) return;
  if (version !== replaces) throw replacedMeanwhile(turnIndex);
  await addRewrite(tx, trajectory, { turnIndex, text, origin: "person", author: reviewer, requestId });
}

interface Restoration extends Replacement {
  version: number | null;
  /** Those whose verdicts on the replaced version may be set aside with it. */
  seenReviewers: string[];
}

/** Makes an earlier version, or none, current again, with the verdicts that it had. This is how an edit is undone. */
export async function restoreVersion(tx: Db, trajectory: Checkable, restoration: Restoration): Promise<void> {
  const { trajectoryId, turnIndex, version } = restoration;
  const { version: current } = await requireExecutedTurn(tx, restoration);
  if (current !== restoration.replaces && current !== version) throw replacedMeanwhile(turnIndex);
  if (current !== version) await requireNoUnseenVerdict(tx, restoration);
  const rewrite =
    version === null ? null : await tx.rewrite.findFirst({ where: { trajectoryId, turnIndex, version } });
  if (version !== null && !rewrite)
    throw new FilmroomError("not-found", `Turn ${turnIndex} has no version ${version}.`);
  await setCurrentVersion(tx, restoration, rewrite);
  await refreshCheckable(tx, trajectory);
  const affected = setThoughts(trajectory, new Map([[turnIndex, rewrite?.thought ?? null]]));
  await recheckTurns(tx, trajectory, [turnIndex, ...affected]);
}

async function requireNoUnseenVerdict(tx: Db, restoration: Restoration): Promise<void> {
  const { trajectoryId, turnIndex, replaces, seenReviewers } = restoration;
  const verdicts = await tx.verdict.findMany({
    where: { trajectoryId, turnIndex, version: replaces, ...NOT_RETRACTED },
    orderBy: { id: "asc" },
  });
  const unseen = activeVerdicts(verdicts).find(({ reviewer }) => !seenReviewers.includes(reviewer));
  if (unseen)
    throw new FilmroomError(
      "conflict",
      `${unseen.reviewer} has ${unseen.decision === "approve" ? "approved" : "rejected"} this version of turn ${turnIndex} since, so it stays. To replace it anyway, restore another from History.`,
    );
}

function replacedMeanwhile(turnIndex: number): FilmroomError {
  return new FilmroomError("conflict", `Turn ${turnIndex} got another rewrite while you were looking at it.`);
}
