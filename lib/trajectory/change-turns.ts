import { db, type Db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { noSuchTrajectory } from "./list-trajectories";
import type { TurnRef } from "./status";

/**
 * The one way to change TurnState. It locks the trajectory, so that changes to its turns take turns, and recounts
 * its counters in the same transaction.
 */
export function changeTurns<Result>(
  trajectoryId: string,
  change: (tx: Db) => Promise<Result>,
): Promise<Result> {
  return db().$transaction(async (tx) => {
    const locked = await tx.$queryRaw<
      unknown[]
    >`SELECT 1 FROM "Trajectory" WHERE id = ${trajectoryId} FOR NO KEY UPDATE`;
    if (locked.length === 0) throw noSuchTrajectory(trajectoryId);
    const result = await change(tx);
    await tx.$executeRaw`
      UPDATE "Trajectory"
      SET ("unwrittenCount", "pendingCount", "approvedCount", "rejectedCount", "disputedCount", "flaggedCount") = (
        SELECT count(*) FILTER (WHERE status = 'unwritten'), count(*) FILTER (WHERE status = 'pending'),
          count(*) FILTER (WHERE status = 'approved'), count(*) FILTER (WHERE status = 'rejected'),
          count(*) FILTER (WHERE status = 'disputed'),
          count(*) FILTER (WHERE status = 'pending' AND severity >= 'warning')
        FROM "TurnState" WHERE "trajectoryId" = ${trajectoryId})
      WHERE id = ${trajectoryId}`;
    return result;
  });
}

/** The state of a turn that ran a command, which is the only kind that can be rewritten or judged. */
export async function requireExecutedTurn(tx: Db, { trajectoryId, turnIndex }: TurnRef) {
  const state = await tx.turnState.findUnique({
    where: { trajectoryId_turnIndex: { trajectoryId, turnIndex } },
  });
  if (!state) throw new FilmroomError("not-found", `Trajectory ${trajectoryId} has no turn ${turnIndex}.`);
  if (state.status === "idle") {
    throw new FilmroomError(
      "conflict",
      `Turn ${turnIndex} ran no command, so it is never rewritten or trained on.`,
    );
  }
  return state;
}
