import type { Db } from "../platform/db/client";
import { standingOf } from "./standing";

/** Works the turns' status out again from their verdicts. Call it inside `changeTurns`. */
export async function refreshStanding(tx: Db, trajectoryId: string, turnIndexes: number[]): Promise<void> {
  const turns = { trajectoryId, turnIndex: { in: turnIndexes } };
  const states = await tx.turnState.findMany({ where: turns });
  const verdicts = await tx.verdict.findMany({
    where: { ...turns, retraction: null },
    orderBy: { id: "asc" },
  });
  for (const { turnIndex, version } of states) {
    const standing = standingOf(
      verdicts.filter((verdict) => verdict.turnIndex === turnIndex),
      version,
    );
    await tx.turnState.updateMany({ where: { trajectoryId, turnIndex }, data: standing });
  }
}
