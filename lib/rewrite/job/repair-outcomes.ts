// How each turn of a job that judges or repairs ended.
import { z } from "zod";
import { db, type Db } from "../../platform/db/client";
import type { TurnRef } from "../../trajectory/model/status";
import { isFlagged, isSameTurn, isSameVersion } from "../../turns/conditions";

export const repairOutcomesSchema = z.object({
  passed: z.int().describe("Passed at the first attempt"),
  repaired: z.int().describe("Passed after a repair"),
  failing: z.int().describe("Still flagged by a rule or the judge"),
  unanswered: z.int().describe("Flagged by no rule, with no usable answer from the judge"),
});
export type RepairOutcomes = z.infer<typeof repairOutcomesSchema>;

const MAX_LISTED = 20;

/** Call it in the transaction that saved the attempts. It is stored, since a later judge replaces this one's answers. */
export async function recordOutcomes(
  tx: Db,
  { jobId, trajectoryId }: { jobId: string; trajectoryId: string },
  turns: { turnIndex: number; versions: unknown[] }[],
): Promise<void> {
  await tx.$executeRaw`
    UPDATE "RewriteTask" k SET outcome = (
      SELECT CASE WHEN ${isFlagged("s")} THEN 'failing'
        WHEN EXISTS (SELECT FROM "Judgement" j WHERE ${isSameVersion("j", "s")} AND j.passed IS NULL) THEN 'unanswered'
        WHEN given.attempts > 1 THEN 'repaired' ELSE 'passed' END::"RepairOutcome"
      FROM "TurnState" s WHERE ${isSameTurn("s", "k")})
    FROM unnest(${turns.map(({ turnIndex }) => turnIndex)}::int[], ${turns.map(({ versions }) => versions.length)}::int[]) AS given (turn, attempts)
    WHERE k."jobId" = ${jobId} AND k."trajectoryId" = ${trajectoryId} AND k."turnIndex" = given.turn`;
}

/** Null if the job has judged or repaired nothing. */
export async function countOutcomes(jobId: string): Promise<RepairOutcomes | null> {
  const where = { jobId, outcome: { not: null } };
  const groups = await db().rewriteTask.groupBy({ by: "outcome", where, _count: true });
  const counts = { passed: 0, repaired: 0, failing: 0, unanswered: 0 };
  for (const { outcome, _count } of groups) if (outcome) counts[outcome] = _count;
  return groups.length > 0 ? counts : null;
}

/** The first few turns that no repair helped. */
export function listFailing(jobId: string): Promise<(TurnRef & { name: string })[]> {
  return db().$queryRaw`
    SELECT k."trajectoryId", k."turnIndex", t.title AS name FROM "RewriteTask" k JOIN "Trajectory" t ON t.id = k."trajectoryId"
    WHERE k."jobId" = ${jobId} AND k.outcome = 'failing' ORDER BY t.position, k."turnIndex" LIMIT ${MAX_LISTED}`;
}
