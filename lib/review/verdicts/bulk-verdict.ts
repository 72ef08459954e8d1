import { z } from "zod";
import { db, sql, type Db, type Sql } from "../../platform/db/client";
import { insertRows, type RowOf } from "../../platform/db/insert-rows";
import { FilmroomError } from "../../platform/errors";
import type { RewriteRef, VerdictScope } from "../../trajectory/model/status";
import { selectionSchema } from "../../trajectory/selection/selection";
import { changeTurnsInBatches } from "../../turns/change-turns";
import { hasError, isClean, isFlagged, isNotRetracted } from "../../turns/conditions";
import { isSelectedTurn, turnsAs } from "../../turns/select-turns";
import { refreshReviewStatus } from "../../turns/turn-state";
import { decisionSchema } from "./change";

export const bulkSchema = z.object({
  selection: selectionSchema,
  verdict: decisionSchema,
  /** Whether turns with a warning are taken too. */
  withFlagged: z.boolean(),
  /** Whether turns that the reviewer skipped are taken too. */
  withSkipped: z.boolean().optional(),
});
export type Bulk = z.infer<typeof bulkSchema>;

export interface BulkPreview {
  turns: number;
  trajectories: number;
  /** Pending turns with a warning, taken or not. */
  flagged: number;
  /** Pending turns that the reviewer skipped, taken or not. */
  skipped: number;
  /** A hash of exactly the versions that were counted. */
  fingerprint: string;
}

function pending({ selection, verdict }: Bulk): Sql {
  const approvable = sql`NOT ${hasError("s")} AND NOT s."badAction"`;
  return sql`${turnsAs("t", "s")}
    WHERE s.status = 'pending' AND ${isSelectedTurn("t", "s", selection)} AND ${verdict.decision === "approve" ? approvable : sql`true`}`;
}

/** A skipped version stays out of that reviewer's bulk verdicts, from any tab or command. */
export async function addSkip(tx: Db, rewrite: RewriteRef, reviewer: string): Promise<void> {
  if ((await tx.rewrite.count({ where: rewrite })) > 0)
    await tx.skip.createMany({ data: { ...rewrite, reviewer }, skipDuplicates: true });
}

const isSkipped = (reviewer: string): Sql => sql`(s."trajectoryId", s."turnIndex", s.version) IN (
  SELECT "trajectoryId", "turnIndex", version FROM "Skip" WHERE reviewer = ${reviewer})`;

const isTaken = ({ withFlagged, withSkipped = false }: Bulk, reviewer: string): Sql =>
  sql`((${withFlagged} OR ${isClean("s")}) AND (${withSkipped} OR NOT ${isSkipped(reviewer)}))`;
const HASH = sql`hashtext(concat_ws(' ', t.id, s."turnIndex", s.version))`;

export async function previewBulk(bulk: Bulk, reviewer: string): Promise<BulkPreview> {
  const taken = isTaken(bulk, reviewer);
  const [preview] = await db().$queryRaw<[BulkPreview]>`
    SELECT count(*) FILTER (WHERE ${taken})::int AS turns, count(DISTINCT t.id) FILTER (WHERE ${taken})::int AS trajectories,
      count(*) FILTER (WHERE ${isFlagged("s")})::int AS flagged, count(*) FILTER (WHERE ${isSkipped(reviewer)})::int AS skipped,
      coalesce(sum(${HASH}) FILTER (WHERE ${taken}), 0)::text AS fingerprint
    FROM ${pending(bulk)}`;
  return preview;
}

/** One request id covers the whole, so one undo takes it back. With a fingerprint, it acts only on what was counted. */
export async function giveBulkVerdict(
  { requestId, fingerprint, ...bulk }: Bulk & { requestId: string; fingerprint?: string },
  reviewer: string,
): Promise<number> {
  const turns = await db().$queryRaw<(RewriteRef & { hash: number })[]>`
    SELECT s."trajectoryId", s."turnIndex", s.version, ${HASH} AS hash FROM ${pending(bulk)} AND ${isTaken(bulk, reviewer)}`;
  if (fingerprint !== undefined && fingerprint !== `${turns.reduce((sum, { hash }) => sum + hash, 0)}`)
    throw new FilmroomError(
      "conflict",
      "These turns have changed since they were counted. Nothing was done.",
    );

  const scope = bulk.selection.ids?.length === 1 ? "trajectory" : "filter";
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
    await refreshReviewStatus(tx, batch);
    return count;
  });
}

export interface GivenBulk {
  /** Of its first verdict. */
  id: number;
  requestId: string;
  reviewer: string;
  decision: "approve" | "reject";
  scope: VerdictScope;
  turns: number;
  at: string;
}

export interface BulkPage {
  items: GivenBulk[];
  /** The `before` of the next page. */
  older: number | null;
}

const PAGE_SIZE = 20;

/** The bulk verdicts that can still be undone, newest first. */
export async function listBulkVerdicts(before?: number): Promise<BulkPage> {
  const rows = await db().$queryRaw<(Omit<GivenBulk, "at"> & { at: Date })[]>`
    SELECT min(id) AS id, "requestId", reviewer, decision, scope, count(*)::int AS turns, min("createdAt") AS at
    FROM "Verdict" v WHERE scope <> 'turn' AND ${isNotRetracted("v")}
    GROUP BY 2, 3, 4, 5 HAVING ${before === undefined ? sql`true` : sql`min(id) < ${before}`}
    ORDER BY 1 DESC LIMIT ${PAGE_SIZE + 1}`;
  const items = rows.slice(0, PAGE_SIZE).map((row) => ({ ...row, at: row.at.toISOString() }));
  return { items, older: rows.length > PAGE_SIZE ? (items.at(-1)?.id ?? null) : null };
}
