import { z } from "zod";
import { db, sql, type Sql } from "../platform/db/client";
import { insertRows, type RowOf } from "../platform/db/insert-rows";
import { FilmroomError } from "../platform/errors";
import { changeTurnsInBatches } from "../trajectory/change-turns";
import { turnRefSchema } from "../trajectory/inputs";
import { selectionSchema } from "../trajectory/selection";
import { selectedTurns } from "../trajectory/selection-sql";
import type { RewriteRef } from "../trajectory/status";
import { decisionSchema } from "./change";
import { refreshStanding, turnList } from "./refresh-standing";

export const bulkSchema = z.object({
  selection: selectionSchema,
  verdict: decisionSchema,
  /** Whether turns with a warning are taken too. */
  withFlagged: z.boolean(),
  /** Turns that the reviewer skipped. */
  except: z.array(turnRefSchema).max(1000).optional(),
});
export type Bulk = z.infer<typeof bulkSchema>;

export interface BulkPreview {
  turns: number;
  trajectories: number;
  /** Pending turns with a warning, taken or not. */
  flagged: number;
  /** Of exactly these versions. */
  fingerprint: string;
}

function pending({ selection, verdict, except = [] }: Bulk): Sql {
  const approvable = sql`s.severity IS DISTINCT FROM 'error' AND NOT s."badAction"`;
  return sql`"Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id
    WHERE s.status = 'pending' AND (s."trajectoryId", s."turnIndex") NOT IN (${turnList(except)}) AND ${selectedTurns(selection)} AND ${verdict.decision === "approve" ? approvable : sql`true`}`;
}

const isTaken = ({ withFlagged }: Bulk): Sql =>
  sql`(${withFlagged} OR coalesce(s.severity, 'note') = 'note')`;
const HASH = sql`hashtext(concat_ws(' ', t.id, s."turnIndex", s.version))`;

export async function previewBulk(bulk: Bulk): Promise<BulkPreview> {
  const [preview] = await db().$queryRaw<[BulkPreview]>`
    SELECT count(*) FILTER (WHERE ${isTaken(bulk)})::int AS turns, count(DISTINCT t.id) FILTER (WHERE ${isTaken(bulk)})::int AS trajectories,
      count(*) FILTER (WHERE s.severity >= 'warning')::int AS flagged,
      coalesce(sum(${HASH}) FILTER (WHERE ${isTaken(bulk)}), 0)::text AS fingerprint
    FROM ${pending(bulk)}`;
  return preview;
}

/** One request id covers the whole, so one undo takes it back. With a fingerprint, it acts only on what was counted. */
export async function giveBulkVerdict(
  { requestId, fingerprint, ...bulk }: Bulk & { requestId: string; fingerprint?: string },
  reviewer: string,
): Promise<number> {
  const turns = await db().$queryRaw<(RewriteRef & { hash: number })[]>`
    SELECT s."trajectoryId", s."turnIndex", s.version, ${HASH} AS hash FROM ${pending(bulk)} AND ${isTaken(bulk)}`;
  if (fingerprint !== undefined && fingerprint !== `${turns.reduce((sum, { hash }) => sum + hash, 0)}`)
    throw new FilmroomError(
      "conflict",
      "These turns have changed since they were counted. Nothing was done.",
    );

  const { ids: chosen, ...filters } = bulk.selection;
  const scope =
    chosen?.length === 1 && Object.values<unknown>(filters).every((value) => value === undefined)
      ? "trajectory"
      : "filter";
  const byTrajectory = new Map<string, RewriteRef[]>();
  for (const { trajectoryId, turnIndex, version } of turns)
    byTrajectory
      .set(trajectoryId, byTrajectory.get(trajectoryId) ?? [])
      .get(trajectoryId)
      ?.push({ trajectoryId, turnIndex, version });

  return changeTurnsInBatches(turns, async (tx, ids) => {
    const batch = ids.flatMap((id) => byTrajectory.get(id) ?? []);
    const verdicts = batch.map((turn): RowOf<"Verdict"> => ({
      ...turn,
      ...bulk.verdict,
      requestId,
      reviewer,
      scope,
    }));
    const count = await tx.$executeRaw(insertRows("Verdict", verdicts, sql`ON CONFLICT DO NOTHING`));
    await refreshStanding(tx, batch);
    return count;
  });
}
