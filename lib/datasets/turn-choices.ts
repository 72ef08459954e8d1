import { db, sql, type Sql } from "../platform/db/client";
import { selected } from "../trajectory/selection-sql";
import type { DatasetSettings } from "./settings";

// Conditions on `"TurnState" s`. docs/datasets.md gives the same rules in words.
const APPROVED = sql`s.status = 'approved'`;
const STANDS = sql`s.status IN ('pending', 'approved')`;
const CLEAN = sql`coalesce(s.severity, 'note') = 'note'`;
const TRAINABLE = sql`${STANDS} AND s.severity IS DISTINCT FROM 'error' AND (s.origin <> 'offline' OR ${APPROVED})`;

const INCLUDED: Record<DatasetSettings["include"], Sql> = {
  approved: APPROVED,
  audited: APPROVED,
  passing: sql`(${APPROVED} OR ${CLEAN})`,
  all: sql`true`,
};

function carriesLoss({ target, include }: DatasetSettings): Sql {
  const everyTurn = target === "original" && include === "all";
  return sql`(NOT s."badAction" AND ${everyTurn ? sql`s.status <> 'idle'` : sql`${TRAINABLE} AND ${INCLUDED[include]}`})`;
}

/** One row for every selected turn. The preview counts these rows and freezing stores them, so the two agree. */
export function turnChoices(settings: DatasetSettings): Sql {
  const trained = carriesLoss(settings);
  const showsRewrite = settings.target === "react" ? sql`${trained} OR (${STANDS} AND ${CLEAN})` : sql`false`;
  return sql`
    SELECT t.id AS "trajectoryId", s."turnIndex", CASE WHEN ${showsRewrite} THEN s.version END AS version,
      ${trained} AS trained, s."approvedAs", ${settings.weights === "quality" ? sql`t.weight` : sql`1.0::float`} AS weight,
      bool_or(${trained}) OVER (PARTITION BY t.id) AS "hasTrainedTurn",
      (t."invalidSubmission" AND NOT ${settings.keepInvalid}) AS "leftOutAsInvalid"
    FROM "Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id WHERE ${selected(settings.selection)}`;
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
