import { db, sql, type Sql } from "../../platform/db/client";
import { listSpotChecks } from "../../review/spot-checks/read-spot-checks";
import { boundOf, caveats, resultText } from "../../review/spot-checks/result";
import { isSameVersion } from "../../turns/conditions";
import type { Approvals, Manifest } from "../manifest";

type Provenance = Pick<Manifest, "teachers" | "sources" | "recipes" | "spotChecks"> & {
  approvals: Approvals;
};
type NamedCounts = Manifest["sources"];

/** The pinned turns that carry loss in at least one sample. */
export const trainedPins = (datasetId: string): Sql =>
  sql`(SELECT * FROM "DatasetTurn" WHERE "datasetId" = ${datasetId} AND exclusion IS NULL AND dropped IS NULL)`;

/** Where a dataset's trained turns came from, and how they were approved. */
export async function provenanceOf(datasetId: string): Promise<Provenance> {
  const pins = trainedPins(datasetId);
  const members = sql`"Trajectory" t WHERE t.id IN (SELECT "trajectoryId" FROM ${pins} p)`;
  const [[approvals], [unread], teachers, sources, recipes, batches] = await Promise.all([
    db().$queryRaw<[Approvals]>`
      SELECT count(*) FILTER (WHERE "approvedAs" = 'turn')::int AS "approvedOneByOne",
        count(*) FILTER (WHERE "approvedAs" = 'trajectory' AND "spotCheckId" IS NULL)::int AS "approvedWithTrajectory",
        count(*) FILTER (WHERE "approvedAs" = 'filter' AND "spotCheckId" IS NULL)::int AS "approvedWithFilter",
        count(*) FILTER (WHERE "approvedAs" IS DISTINCT FROM 'turn' AND "spotCheckId" IS NOT NULL)::int AS audited,
        count(*) FILTER (WHERE "approvedAs" IS NULL AND "spotCheckId" IS NULL)::int AS unreviewed,
        count(*) FILTER (WHERE r.origin = 'offline')::int AS "ruleBasedDrafts",
        count(*) FILTER (WHERE "approvedAs" IS DISTINCT FROM 'turn' AND EXISTS (
          SELECT FROM "Finding" f WHERE ${isSameVersion("f", "p")} AND f."dismissedBy" IS NOT NULL))::int AS "unreadDismissed"
      FROM ${pins} p LEFT JOIN "Rewrite" r USING ("trajectoryId", "turnIndex", version)`,
    db().$queryRaw<Partial<Approvals>[]>`
      SELECT count(*) FILTER (WHERE unread AND "judgeStatus" = 'passed')::int AS "unreadJudgePassed",
        count(*) FILTER (WHERE unread AND "judgeStatus" = 'faulted')::int AS "unreadJudgeFaulted",
        count(*) FILTER (WHERE unread AND "judgeStatus" = 'unjudged')::int AS "unreadRulesOnly"
      FROM (SELECT "judgeStatus", "approvedAs" IS DISTINCT FROM 'turn' AS unread FROM ${pins} p) p HAVING count("judgeStatus") > 0`,
    db().$queryRaw<{ model: string }[]>`SELECT DISTINCT model FROM ${members} AND model IS NOT NULL`,
    db().$queryRaw<NamedCounts>`
      SELECT concat((SELECT c.name FROM "CollectionTrajectory" m JOIN "Collection" c ON c.id = m."collectionId"
        WHERE m."trajectoryId" = t.id ORDER BY c.id LIMIT 1), ' (', t.format, ')') AS name, count(*)::int FROM ${members} GROUP BY 1 ORDER BY 2 DESC, 1`,
    db().$queryRaw<NamedCounts>`
      SELECT CASE WHEN k.id IS NOT NULL THEN concat(k.name, ' v', k.version, ' (', r.author, ')') WHEN r.origin = 'offline' THEN 'rule-based drafts'
        WHEN r.origin = 'person' THEN 'people''s edits' WHEN r.origin IS NULL THEN 'the teacher''s own words'
        ELSE concat_ws(': ', r.origin::text, r.author) END AS name, count(*)::int
      FROM ${pins} p LEFT JOIN "Rewrite" r USING ("trajectoryId", "turnIndex", version)
      LEFT JOIN "ModelCall" m USING ("trajectoryId", "turnIndex", version) LEFT JOIN "Recipe" k ON k.id = m."recipeId" GROUP BY 1 ORDER BY 2 DESC, 1`,
    db().$queryRaw<
      { id: number; turns: number }[]
    >`SELECT "spotCheckId" AS id, count(*)::int AS turns FROM ${pins} p WHERE "spotCheckId" IS NOT NULL GROUP BY 1`,
  ]);

  const spotChecks = (await listSpotChecks(batches.map(({ id }) => id))).map((check) => {
    const turns = batches.find(({ id }) => id === check.id)?.turns ?? 1;
    // The turns that the dataset took could hold all of the batch's defects.
    const bound = Math.min(1, ((boundOf(check) ?? 1) * check.batchSize) / turns);
    return {
      id: check.id,
      result: resultText(check),
      caveats: caveats(check),
      attempt: check.earlierIds.length + 1,
      alpha: check.alpha,
      turns,
      bound,
    };
  });
  return {
    approvals: { ...approvals, ...unread },
    teachers: teachers.map(({ model }) => model).sort(),
    sources,
    recipes,
    spotChecks,
  };
}
