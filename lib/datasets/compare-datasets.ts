import { db, sql } from "../platform/db/client";
import { loadTitles } from "../trajectory/list-trajectories";
import type { TurnRef } from "../trajectory/model/status";
import type { Titles } from "../trajectory/model/titles";
import { isNotRetracted, isSameTurn, isSameVersion } from "../turns/conditions";
import { MAX_EXAMPLES } from "./exclusions";
import { trainedPins } from "./freeze/provenance";
import { isHeldOut } from "../trajectory/selection/conditions";

export interface TurnGroup {
  name: string;
  turns: number;
  examples: TurnRef[];
}

export const titlesIn = (groups: Pick<TurnGroup, "examples">[]): Promise<Titles> =>
  loadTitles(groups.flatMap(({ examples }) => examples.map(({ trajectoryId }) => trajectoryId)));

const GROUPED = sql`name, count(*)::int AS turns, to_json((array_agg(
  json_build_object('trajectoryId', "trajectoryId", 'turnIndex', "turnIndex") ORDER BY "trajectoryId", "turnIndex"))[1:${MAX_EXAMPLES}::int]) AS examples`;

/** How the turns that `after` trains differ from those of `before`. */
export function compareTurns(before: string, after: string): Promise<TurnGroup[]> {
  return db().$queryRaw`
    SELECT ${GROUPED} FROM (
      SELECT "trajectoryId", "turnIndex", CASE WHEN a."datasetId" IS NULL THEN 'Added' WHEN b."datasetId" IS NULL THEN 'Removed'
        WHEN coalesce(a."textHash", a.version::text) IS DISTINCT FROM coalesce(b."textHash", b.version::text) THEN 'Reworded'
        WHEN a.weight <> b.weight THEN 'Reweighted' ELSE 'Unchanged' END AS name
      FROM ${trainedPins(before)} a FULL JOIN ${trainedPins(after)} b USING ("trajectoryId", "turnIndex")) compared
    GROUP BY name ORDER BY name`;
}

const IS_PINNED_TEXT = sql`(r."trajectoryId", r."turnIndex", r.version, r."textHash") = (p."trajectoryId", p."turnIndex", p.version, p."textHash")`;

/** Trained turns that would be left out if the dataset were frozen today, because of later verdicts, exclusions or hold-outs. */
export function laterObjections(datasetId: string): Promise<TurnGroup[]> {
  return db().$queryRaw`
    SELECT ${GROUPED} FROM (
      SELECT p."trajectoryId", p."turnIndex", CASE WHEN ${isHeldOut("t")} THEN 'Held out' WHEN t."excludedBy" IS NOT NULL THEN 'In an excluded trajectory'
        WHEN s."badAction" THEN 'Rejected as a bad action'
        WHEN (p.version IS NULL OR r.version IS NOT NULL) AND CASE WHEN s.version = p.version THEN s.status IN ('rejected', 'disputed') ELSE EXISTS (
          SELECT FROM "Verdict" v WHERE ${isSameVersion("v", "p")}
            AND v.decision = 'reject' AND v."createdAt" >= d."createdAt" AND ${isNotRetracted("v")}) END
          THEN 'Rejected' END AS name
      FROM ${trainedPins(datasetId)} p LEFT JOIN "Rewrite" r ON ${IS_PINNED_TEXT}
      JOIN "TurnState" s ON ${isSameTurn("s", "p")}
      JOIN "Trajectory" t ON t.id = p."trajectoryId" JOIN "Dataset" d ON d.id = p."datasetId") judged
    WHERE name IS NOT NULL GROUP BY name ORDER BY name`;
}
