import { sql } from "../platform/db/client";

/** The passed spot check that covers the current version of `"TurnState" s`, or null. */
export const AUDITED_BY = sql`(SELECT min(k.id) FROM "SpotCheckTurn" c JOIN "SpotCheck" k ON k.id = c."spotCheckId"
  WHERE k.status = 'passed' AND (c."trajectoryId", c."turnIndex", c.version) = (s."trajectoryId", s."turnIndex", s.version))`;
