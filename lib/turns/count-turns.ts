import { db, sql } from "../platform/db/client";
import type { TurnCounts } from "../trajectory/model/status";
import type { Selection } from "../trajectory/selection/selection";
import { isSelected } from "../trajectory/selection/selection-sql";

export interface Totals extends TurnCounts {
  trajectories: number;
  turns: number;
  /** Of the pending, those that a passed spot check covers. */
  audited: number;
}

interface CollectionKind {
  id: number;
  name: string;
  isExample: boolean;
  /** It was made from others. */
  isMade: boolean;
}

export type CollectionSummary = CollectionKind & Totals;

// From each trajectory's counters, which is a hundred times quicker than counting turns.
const TOTALS = sql`
  count(t.position)::int AS trajectories, coalesce(sum(t."turnCount"), 0)::int AS turns,
  coalesce(sum(t."unwrittenCount"), 0)::int AS unwritten, coalesce(sum(t."pendingCount"), 0)::int AS pending,
  coalesce(sum(t."approvedCount"), 0)::int AS approved, coalesce(sum(t."rejectedCount"), 0)::int AS rejected,
  coalesce(sum(t."disputedCount"), 0)::int AS disputed, coalesce(sum(t."flaggedCount"), 0)::int AS flagged,
  coalesce(sum(t."bulkCount"), 0)::int AS bulk, coalesce(sum(t."auditedCount"), 0)::int AS audited`;

export async function countTurns(selection: Selection = {}): Promise<Totals> {
  const [totals] = await db().$queryRaw<
    [Totals]
  >`SELECT ${TOTALS} FROM "Trajectory" t WHERE ${isSelected("t", selection)}`;
  return totals;
}

const KIND = sql`c.id, c.name, c."isExample", EXISTS (SELECT FROM "CollectionPart" WHERE "collectionId" = c.id) AS "isMade"`;

/** For a caller that needs no totals, which read every trajectory. */
export function listCollectionKinds(): Promise<CollectionKind[]> {
  return db().$queryRaw`SELECT ${KIND} FROM "Collection" c ORDER BY c.id`;
}

export function listCollections(): Promise<CollectionSummary[]> {
  return db().$queryRaw<CollectionSummary[]>`
    SELECT ${KIND}, ${TOTALS} FROM "Collection" c
    LEFT JOIN "CollectionTrajectory" m ON m."collectionId" = c.id LEFT JOIN "Trajectory" t ON t.id = m."trajectoryId"
    GROUP BY c.id ORDER BY c.id`;
}
