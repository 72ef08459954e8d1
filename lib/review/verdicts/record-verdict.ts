import type { Db } from "../../platform/db/client";
import type { Verdict } from "../../platform/db/generated/client";
import { FilmroomError } from "../../platform/errors";
import type { TurnRef, VerdictMode } from "../../trajectory/model/status";
import { changeOneTurn, closingAnswerOf, requireExecutedTurn } from "../../turns/change-turns";
import { BLOCKING } from "../../turns/severity";
import { refreshReviewStatus } from "../../turns/turn-state";
import type { Decision } from "./change";

export type NewVerdict = TurnRef &
  Decision & {
    requestId: string;
    /** The version that was on screen, or null if there was none. Left out, it is the current one. */
    version?: number | null;
    /** Given, the verdict is refused unless that version holds this text. */
    textHash?: string;
    mode?: VerdictMode;
    seconds?: number;
  };

export function recordVerdict(verdict: NewVerdict, reviewer: string): Promise<void> {
  return changeOneTurn(verdict, (tx) => addVerdict(tx, verdict, reviewer));
}

/** A verdict on a version that has since been replaced is kept for that version, and changes nothing else. */
export async function addVerdict(
  tx: Db,
  { textHash, ...verdict }: NewVerdict,
  reviewer: string,
): Promise<void> {
  const isAnswer = (await closingAnswerOf(verdict.trajectoryId, tx)) === verdict.turnIndex;
  const state = isAnswer ? { version: null, status: "idle" } : await requireExecutedTurn(tx, verdict);
  await requireOwnRequest(tx, verdict, reviewer);
  const version = verdict.version === undefined ? state.version : verdict.version;
  if (version !== null) await requireJudgeable(tx, { ...verdict, textHash }, version);
  else if (verdict.decision === "approve" || (verdict.reason !== "bad-action" && !isAnswer)) {
    throw new FilmroomError("conflict", `Turn ${verdict.turnIndex} has no rewrite to ${verdict.decision}.`);
  }
  // If someone else settled it meanwhile, this is one more opinion, and does not overrule them unseen.
  const mode = verdict.mode === "settle" && state.status !== "disputed" ? "queue" : verdict.mode;
  await tx.verdict.createMany({
    data: { ...verdict, version, mode, reviewer, scope: "turn" },
    skipDuplicates: true,
  });
  await refreshReviewStatus(tx, [verdict]);
}

/** A request that is sent again is stored once. A different verdict with the same id is refused. */
async function requireOwnRequest(tx: Db, verdict: NewVerdict, reviewer: string): Promise<void> {
  const { requestId, trajectoryId, turnIndex, decision, version } = verdict;
  const isOther = (earlier: Verdict): boolean =>
    earlier.reviewer !== reviewer ||
    (earlier.trajectoryId === trajectoryId &&
      earlier.turnIndex === turnIndex &&
      (earlier.decision !== decision || (version !== undefined && earlier.version !== version)));
  if ((await tx.verdict.findMany({ where: { requestId } })).some(isOther))
    throw new FilmroomError("conflict", `Another verdict has the request id ${requestId}.`);
}

async function requireJudgeable(
  tx: Db,
  { trajectoryId, turnIndex, decision, textHash }: NewVerdict,
  version: number,
): Promise<void> {
  const rewrite = await tx.rewrite.findFirst({
    where: { trajectoryId, turnIndex, version },
    select: { textHash: true, findings: { where: { severity: BLOCKING } } },
  });
  if (!rewrite) throw new FilmroomError("not-found", `Turn ${turnIndex} has no version ${version}.`);
  if (textHash !== undefined && textHash !== rewrite.textHash)
    throw new FilmroomError("conflict", `The rewrite of turn ${turnIndex} that you read has been deleted.`);
  const [error] = rewrite.findings;
  if (error && decision === "approve") {
    throw new FilmroomError(
      "conflict",
      `Turn ${turnIndex} cannot be approved until this is fixed: ${error.message}`,
    );
  }
}
