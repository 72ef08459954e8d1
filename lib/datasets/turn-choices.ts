import { db, sql, type Sql } from "../platform/db/client";
import { AUDITED_BY } from "../review/spot-checks/batch";
import { inUse } from "../trajectory/selection-sql";
import type { DatasetSettings } from "./settings";

// Conditions on `"TurnState" s`. docs/datasets.md gives the same rules in words.

const STANDS = sql`s.status IN ('pending', 'approved')`;
const CLEAN = sql`coalesce(s.severity, 'note') = 'note'`;
function carriesLoss({ target, include, filterApprovals }: DatasetSettings): Sql {
  const approved = sql`(s.status = 'approved' AND (${filterApprovals} OR s."approvedAs" <> 'filter'))`;
  const audited = sql`(${approved} OR ${AUDITED_BY} IS NOT NULL)`;
  const included = { approved, audited, passing: sql`(${CLEAN} OR ${audited})`, all: sql`true` }[include];
  const trainable = sql`${STANDS} AND s.severity IS DISTINCT FROM 'error' AND (s.origin <> 'offline' OR ${approved})`;
  const everyTurn = target === "original" && include === "all";
  return sql`(NOT s."badAction" AND ${everyTurn ? sql`s.status <> 'idle'` : sql`${trainable} AND ${included}`})`;
}

/** One row for every selected turn. The preview counts these rows and freezing stores them, so the two agree. */
export function turnChoices(settings: DatasetSettings): Sql {
  const trained = carriesLoss(settings);
  const showsRewrite = settings.target === "react" ? sql`${trained} OR (${STANDS} AND ${CLEAN})` : sql`false`;
  return sql`
    SELECT t.id AS "trajectoryId", s."turnIndex", CASE WHEN ${showsRewrite} THEN s.version END AS version,
      ${trained} AS trained, s."approvedAs", ${AUDITED_BY} AS "spotCheckId", ${settings.weights === "quality" ? sql`t.weight` : sql`1.0::float`} AS weight,
      bool_or(${trained}) OVER (PARTITION BY t.id) AS "hasTrainedTurn",
      (t."invalidSubmission" AND NOT ${settings.keepInvalid}) AS "leftOutAsInvalid"
    FROM "Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id WHERE ${inUse(settings.selection)}`;
}

export interface DatasetPreview {
  trajectories: number;
  trainedTurns: number;
  /** Turns that would be trained but for their round's invalid submission. */
  invalidTurns: number;
}

export async function previewDataset(settings: DatasetSettings): Promise<DatasetPreview> {
  const [preview] = await db().$queryRaw<[DatasetPreview]>`
    SELECT count(DISTINCT "trajectoryId") FILTER (WHERE NOT "leftOutAsInvalid")::int AS trajectories,
      count(*) FILTER (WHERE NOT "leftOutAsInvalid")::int AS "trainedTurns",
      count(*) FILTER (WHERE "leftOutAsInvalid")::int AS "invalidTurns"
    FROM (${turnChoices(settings)}) choices WHERE trained`;
  return preview;
}
