import type { Db } from "../platform/db/client";
import type { RewriteRef } from "../trajectory/status";
import type { Checked } from "./run-checks";

/** Call these inside `changeTurns`. */
export async function storeChecked(
  tx: Db,
  trajectoryId: string,
  checked: (Checked & { key: RewriteRef })[],
): Promise<void> {
  const grounded = checked.filter(({ specifics }) => specifics.length > 0);
  if (grounded.length > 0)
    await tx.grounding.createMany({
      data: grounded.map(({ key, specifics }) => ({
        ...key,
        specifics: specifics.map(({ place, ...one }) => ({ ...one, place: place && { ...place } })),
      })),
    });
  const findings = checked.flatMap((one) => one.findings.map((finding) => ({ ...one.key, ...finding })));
  if (findings.length === 0) return;
  await tx.finding.createMany({ data: findings });
  await refreshFlags(tx, [trajectoryId]);
}

/** Works out each turn's severity and priority from its findings. Two checks that agree weigh more than one that speaks twice. */
export async function refreshFlags(tx: Db, trajectoryIds: string[]): Promise<void> {
  await tx.$executeRaw`
    WITH flags AS (
      SELECT s."trajectoryId", s."turnIndex", max(f.severity) AS severity,
        1000 * count(*) FILTER (WHERE f.severity = 'error')
          + 20 * count(DISTINCT f."check") FILTER (WHERE f.severity = 'warning')
          + 2 * least(5, count(*) FILTER (WHERE f.severity = 'warning'))
          + least(1, count(*) FILTER (WHERE f.severity = 'note')) AS priority
      FROM "TurnState" s LEFT JOIN "Finding" f
        ON (f."trajectoryId", f."turnIndex", f.version) = (s."trajectoryId", s."turnIndex", s.version) AND f."dismissedBy" IS NULL
      WHERE s."trajectoryId" = ANY(${trajectoryIds}::text[]) GROUP BY 1, 2)
    UPDATE "TurnState" s SET severity = flags.severity, priority = flags.priority FROM flags
    WHERE (s."trajectoryId", s."turnIndex") = (flags."trajectoryId", flags."turnIndex")
      AND (s.severity, s.priority) IS DISTINCT FROM (flags.severity, flags.priority)`;
}
