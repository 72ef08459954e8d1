// What the Findings page adds up, kept for each trajectory. Like the counters, tallies change only under their
// trajectory's lock, in the transaction that changes what they count.
import { column, joinSql, sql, type Db, type Sql } from "../platform/db/client";
import { isSameVersion } from "./conditions";

/** The `check` of the `RewriteTally` that counts all of a writer's rewrites. */
export const ALL_REWRITES = "";

/**
 * Findings `f` on the current rewrites of pending turns `s`, of trajectories `t`. It ends in a WHERE clause.
 * The LIMIT makes each finding look up its turn. While the statistics say that no turn is pending, as they do after a
 * large import, the planner would otherwise go through every pending turn for each trajectory that is recounted.
 */
export const PENDING_FINDINGS = sql`
  "Finding" f JOIN "Trajectory" t ON t.id = f."trajectoryId"
    JOIN LATERAL (SELECT * FROM "TurnState" s WHERE ${isSameVersion("s", "f")} LIMIT 1) s USING ("trajectoryId", "turnIndex", version)
  WHERE s.status = 'pending' AND t."excludedBy" IS NULL`;

/** Rows like those of `FindingTally`, of the `PENDING_FINDINGS` that meet a condition. */
export const tallyFindings = (condition: Sql): Sql => sql`
  SELECT f."trajectoryId", f."check", f.wording, max(f.severity) AS severity, min(f.message) AS example,
    count(DISTINCT f."turnIndex") FILTER (WHERE f."dismissedBy" IS NULL)::int AS turns,
    count(DISTINCT f."turnIndex") FILTER (WHERE f."dismissedBy" IS NOT NULL)::int AS dismissed
  FROM ${PENDING_FINDINGS} AND ${condition} GROUP BY 1, 2, 3`;

const tallyRewrites = (condition: Sql): Sql => sql`
  SELECT r."trajectoryId", r.origin, coalesce(c."recipeId", 0) AS "recipeId", hit."check",
    count(*)::int AS rewrites, count(j.answers)::int AS judged
  FROM "Rewrite" r LEFT JOIN "ModelCall" c USING ("trajectoryId", "turnIndex", version)
    LEFT JOIN "Judgement" j USING ("trajectoryId", "turnIndex", version),
    LATERAL (SELECT ${ALL_REWRITES}::text AS "check" UNION SELECT "check" FROM "Finding" f WHERE ${isSameVersion("f", "r")}) hit
  WHERE ${condition} GROUP BY 1, 2, 3, 4`;

interface Tally {
  table: Sql;
  key: Sql;
  values: Sql;
  /** Its rows as they should be, given a condition on `"trajectoryId"`. */
  recount: (among: Sql) => Sql;
}

const columns = (...names: string[]): Sql => joinSql(names.map(column));

const FINDINGS: Tally = {
  table: sql`"FindingTally"`,
  key: columns("trajectoryId", "check", "wording"),
  values: columns("severity", "example", "turns", "dismissed"),
  recount: tallyFindings,
};

const REWRITES: Tally = {
  table: sql`"RewriteTally"`,
  key: columns("trajectoryId", "origin", "recipeId", "check"),
  values: columns("rewrites", "judged"),
  recount: tallyRewrites,
};

export async function refreshTallies(tx: Db, ids: string[]): Promise<void> {
  await refresh(tx, REWRITES, ids);
  await refresh(tx, FINDINGS, ids);
}

/** Enough after a change to turns' statuses alone. */
export const refreshFindingTallies = (tx: Db, id: string): Promise<void> => refresh(tx, FINDINGS, [id]);

/** Writes only the rows that differ. */
async function refresh(tx: Db, { table, key, values, recount }: Tally, ids: string[]): Promise<void> {
  const among = sql`"trajectoryId" = ANY(${ids}::text[])`;
  await tx.$executeRaw`
    WITH fresh AS (${recount(among)}), stored AS (SELECT ${key}, ${values} FROM ${table} WHERE ${among}),
    gone AS (
      DELETE FROM ${table} WHERE ${among} AND (${key}) IN (SELECT ${key} FROM stored EXCEPT SELECT ${key} FROM fresh))
    INSERT INTO ${table} (${key}, ${values}) TABLE fresh EXCEPT TABLE stored
    ON CONFLICT (${key}) DO UPDATE SET (${values}) = (SELECT ${values} FROM (SELECT excluded.*) given)`;
}

/** A query for the `"trajectoryId"` of each tally that is wrong, missing or left over. */
export const MISTALLIED = joinSql(
  [REWRITES, FINDINGS].map(
    ({ table, key, values, recount }) => sql`
      SELECT "trajectoryId" FROM (${recount(sql`true`)} UNION ALL SELECT ${key}, ${values} FROM ${table}) compared
      GROUP BY ${key}, ${values} HAVING count(*) = 1`,
  ),
  " UNION ",
);
