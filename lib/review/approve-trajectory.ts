import { randomUUID } from "node:crypto";
import { changeTurns } from "../trajectory/change-turns";
import { refreshStanding } from "./refresh-standing";

/** Approves every pending turn that can be approved, as one bulk verdict, and gives their number. */
export function approveTrajectory(trajectoryId: string, reviewer: string): Promise<number> {
  return changeTurns(trajectoryId, async (tx) => {
    const pending = await tx.turnState.findMany({
      where: { trajectoryId, status: "pending", badAction: false },
    });
    const approvable = pending.filter(({ severity }) => severity !== "error");
    const verdict = {
      requestId: randomUUID(),
      trajectoryId,
      reviewer,
      decision: "approve",
      scope: "trajectory",
    } as const;
    await tx.verdict.createMany({
      data: approvable.map(({ turnIndex, version }) => ({ ...verdict, turnIndex, version })),
    });
    await refreshStanding(
      tx,
      trajectoryId,
      approvable.map(({ turnIndex }) => turnIndex),
    );
    return approvable.length;
  });
}
