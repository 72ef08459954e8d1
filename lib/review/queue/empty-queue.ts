import { db } from "../../platform/db/client";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { countTurns, type Totals } from "../../turns/count-turns";
import { loadSecondShare } from "../team/second-opinions";
import type { Queue } from "./queue";
import { countWaiting, waitingTurns } from "./waiting-turns";

/** What explains why a queue has no turn to offer. */
export interface EmptyQueue {
  /** Of the trajectories that its filter selects. */
  selected: Totals;
  excluded: number;
  everywhere: Totals;
  /** Turns that are waiting, but leased to others. */
  held: number;
  holders: string[];
  secondShare: number;
}

export async function explainEmptyQueue(queue: Queue, reviewer: string): Promise<EmptyQueue> {
  const { rows } = await waitingTurns(queue, reviewer);
  const [selected, everywhere, held, secondShare, leases, [{ excluded }]] = await Promise.all([
    countTurns(queue.selection),
    countTurns(),
    countWaiting(queue, reviewer),
    loadSecondShare(),
    db().$queryRaw<{ reviewer: string }[]>`
      SELECT DISTINCT reviewer FROM "Lease" l WHERE reviewer <> ${reviewer} AND "spotCheck" = 0
        AND EXISTS (SELECT FROM ${rows} AND (s."trajectoryId", s."turnIndex") = (l."trajectoryId", l."turnIndex"))
      ORDER BY 1`,
    db().$queryRaw<[{ excluded: number }]>`
      SELECT count(*)::int AS excluded FROM "Trajectory" t
      WHERE t."excludedBy" IS NOT NULL AND ${isSelected("t", queue.selection)}`,
  ]);
  return { selected, excluded, everywhere, held, holders: leases.map((one) => one.reviewer), secondShare };
}
