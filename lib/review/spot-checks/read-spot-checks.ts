import { db, sql, type Db, type Sql } from "../../platform/db/client";
import { withCurrentName } from "../../platform/db/collection-names";
import type { SpotCheckStatus } from "../../platform/db/generated/enums";
import { FilmroomError } from "../../platform/errors";
import type { RewriteText } from "../../trajectory/model/rewrite-text";
import type { TurnRef } from "../../trajectory/model/status";
import { describeSelection } from "../../trajectory/selection/describe-selection";
import {
  SPOT_CHECKED,
  auditedBy,
  isBulkApproved,
  isNotRetracted,
  isSameVersion,
} from "../../turns/conditions";
import { batchSchema, type Batch } from "./batch";
import type { PlannedCounts } from "./result";

export interface SpotCheck extends PlannedCounts {
  id: number;
  title: string;
  batch: Batch;
  status: SpotCheckStatus;
  earlierIds: number[];
  /** Null while it is open, since it tells which turns are planted. */
  seed: string | null;
  createdBy: string;
  createdAt: string;
}

export interface Defect extends TurnRef {
  name: string | null;
  reason: string;
  reviewer: string;
  /** A recipe's version, or another origin. */
  writer: string;
}

// Nothing that is read of an open spot check may tell its planted turns from its real ones.
const IS_PLANTED = sql`("plantedKind" IS NOT NULL AND k.status <> 'open')`;
const IS_DEFECT = sql`(defect <> 'bad-action' OR (defect IS NOT NULL AND k."plantedCount" = 0))`;
const WITH_COUNTS = sql`SELECT k.*, drawn.* FROM "SpotCheck" k, LATERAL (
  SELECT count("requestId") FILTER (WHERE NOT ${IS_PLANTED})::int AS answered,
    count("requestId") FILTER (WHERE ${IS_PLANTED})::int AS "plantedAnswered",
    count(*) FILTER (WHERE ${IS_DEFECT} AND NOT ${IS_PLANTED})::int AS defects,
    count(*) FILTER (WHERE ${IS_DEFECT} AND ${IS_PLANTED})::int AS caught,
    count(*) FILTER (WHERE defect = 'bad-action')::int AS "badActions",
    coalesce(sum(undone) FILTER (WHERE NOT ${IS_PLANTED}), 0)::int AS undone
  FROM "SpotCheckTurn" WHERE "spotCheckId" = k.id AND draw IS NOT NULL) drawn`;

export async function loadCounts(tx: Db, id: number): Promise<PlannedCounts> {
  const [counts] = await tx.$queryRaw<PlannedCounts[]>`${WITH_COUNTS} WHERE k.id = ${id}`;
  if (!counts) throw new FilmroomError("not-found", `There is no spot check ${id}.`);
  return counts;
}

/** Newest first. */
export async function listSpotChecks(ids?: number[]): Promise<SpotCheck[]> {
  const rows = await db().$queryRaw<
    (Omit<SpotCheck, "createdAt"> & { createdAt: Date; collectionId: number | null })[]
  >`
    ${WITH_COUNTS} WHERE ${ids ? sql`k.id = ANY(${ids}::int[])` : sql`true`} ORDER BY k.id DESC`;
  return Promise.all(
    rows.map(async ({ collectionId, ...row }) => {
      const batch = await withCurrentName(batchSchema.parse(row.batch), collectionId);
      return {
        ...row,
        batch,
        seed: row.status === "open" ? null : row.seed,
        title: describeSelection(batch.selection),
        createdAt: row.createdAt.toISOString(),
      };
    }),
  );
}

export async function listOpenSpotChecks(): Promise<SpotCheck[]> {
  const open = await db().spotCheck.findMany({ where: { status: "open" }, select: { id: true } });
  return open.length > 0 ? listSpotChecks(open.map(({ id }) => id)) : [];
}

export async function getSpotCheck(id: number): Promise<SpotCheck> {
  const [check] = await listSpotChecks([id]);
  if (!check) throw new FilmroomError("not-found", `There is no spot check ${id}.`);
  return check;
}

/** With the bad actions. None while it is open, when they would be other people's verdicts. */
export function listDefects(id: number): Promise<Defect[]> {
  return db().$queryRaw`
    SELECT c."trajectoryId", c."turnIndex", t.title AS name, c.defect AS reason, c.reviewer,
      coalesce(p.name || ' v' || p.version, r.origin::text, 'deleted') AS writer
    FROM "SpotCheckTurn" c LEFT JOIN "Rewrite" r USING ("trajectoryId", "turnIndex", version, "textHash")
    LEFT JOIN "ModelCall" m ON ${isSameVersion("m", "r")}
    LEFT JOIN "Recipe" p ON p.id = m."recipeId"
    LEFT JOIN "Trajectory" t ON t.id = c."trajectoryId"
    WHERE c."spotCheckId" = ${id} AND ${hasEnded(id)}
      AND (c.defect = 'bad-action' OR (c.defect IS NOT NULL AND c."plantedKind" IS NULL)) ORDER BY c.draw`;
}

const hasEnded = (id: number): Sql => sql`(SELECT status <> 'open' FROM "SpotCheck" WHERE id = ${id})`;

export interface PlantedTurn extends TurnRef {
  name: string | null;
  kind: string;
  reviewer: string;
  isCaught: boolean;
  /** These are null once its trajectory is deleted. */
  isMechanical: boolean | null;
  flaw: string | null;
  copy: RewriteText | null;
  original: RewriteText | null;
}

/** Those that were answered. None while it is open. */
export function listPlanted(id: number): Promise<PlantedTurn[]> {
  const textOf = (row: Sql): Sql =>
    sql`CASE WHEN p.id IS NOT NULL THEN json_build_object('obs', ${row}.obs, 'thought', ${row}.thought, 'act', ${row}.act) END`;
  return db().$queryRaw`
    SELECT c."trajectoryId", c."turnIndex", t.title AS name, c."plantedKind" AS kind, c.reviewer, p.flaw,
      (c.defect <> 'bad-action') IS TRUE AS "isCaught", CASE WHEN p.id IS NOT NULL THEN p.author IS NULL END AS "isMechanical",
      ${textOf(sql`p`)} AS copy, ${textOf(sql`r`)} AS original
    FROM "SpotCheckTurn" c LEFT JOIN "PlantedDefect" p ON p.id = c."plantedId" LEFT JOIN "Rewrite" r ON ${isSameVersion("r", "p")}
    LEFT JOIN "Trajectory" t ON t.id = c."trajectoryId"
    WHERE c."spotCheckId" = ${id} AND ${hasEnded(id)} AND c."plantedKind" IS NOT NULL AND c."requestId" IS NOT NULL ORDER BY c.draw`;
}

export interface Holder {
  reviewer: string;
  turns: number;
}

/** The others who have unanswered turns on their review screens. */
export function listHolders(id: number, reviewer: string): Promise<Holder[]> {
  return db().$queryRaw`
    SELECT l.reviewer, count(*)::int AS turns FROM "Lease" l JOIN "SpotCheckTurn" c USING ("trajectoryId", "turnIndex")
    WHERE l."spotCheck" = ${id} AND c."spotCheckId" = ${id} AND c.draw IS NOT NULL AND c."requestId" IS NULL
      AND l.until > now() AND l.reviewer <> ${reviewer} GROUP BY 1 ORDER BY 1`;
}

export interface BulkApproval extends Holder {
  requestId: string;
}

/** The bulk approvals that still stand on turns of its batch, which a dataset would therefore train on. */
export function listBulkApprovals(id: number): Promise<BulkApproval[]> {
  return db().$queryRaw`
    SELECT v."requestId", v.reviewer, count(*)::int AS turns
    FROM ${SPOT_CHECKED} c JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version) JOIN "Verdict" v ON ${isSameVersion("v", "s")}
    WHERE c."spotCheckId" = ${id} AND ${isBulkApproved("s")} AND v.scope <> 'turn' AND v.decision = 'approve' AND ${isNotRetracted("v")}
    GROUP BY 1, 2 ORDER BY min(v.id)`;
}

/** Pending turns whose current version this spot check passed. */
export async function countAudited(id: number): Promise<number> {
  const [{ count }] = await db().$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM ${SPOT_CHECKED} batch
    JOIN "TurnState" s USING ("trajectoryId", "turnIndex", version) JOIN "Trajectory" t ON t.id = s."trajectoryId"
    WHERE batch."spotCheckId" = ${id} AND ${auditedBy("s")} = ${id} AND s.status = 'pending' AND t."excludedBy" IS NULL`;
  return count;
}
