// Call these inside `changeTurns`.
import type { Db } from "../platform/db/client";
import { insertRows } from "../platform/db/insert-rows";
import type { RewriteRef, TurnRef } from "../trajectory/status";
import { priorityOf, worstSeverity, type Finding } from "./finding";
import type { Checked } from "./run-checks";

export async function storeChecked(tx: Db, checked: (Checked & { key: RewriteRef })[]): Promise<void> {
  const groundings = checked
    .filter(({ specifics }) => specifics.length > 0)
    .map(({ key, specifics }) => ({
      ...key,
      specifics: specifics.map(({ place, ...one }) => ({ ...one, place: place && { ...place } })),
    }));
  if (groundings.length > 0) await tx.$executeRaw(insertRows("Grounding", groundings));
  const findings = checked.flatMap((one) => one.findings.map((finding) => ({ ...one.key, ...finding })));
  if (findings.length > 0) await tx.finding.createMany({ data: findings });
}

/** Works out each turn's severity and priority again, from the findings on its current rewrite. */
export async function refreshFlags(tx: Db, trajectoryIds: string[]): Promise<void> {
  const turns = await tx.$queryRaw<
    (TurnRef & { priority: number; findings: Pick<Finding, "check" | "severity">[] })[]
  >`
    SELECT s."trajectoryId", s."turnIndex", s.priority, (
      SELECT coalesce(json_agg(json_build_object('check', f."check", 'severity', f.severity)), '[]') FROM "Finding" f
      WHERE (f."trajectoryId", f."turnIndex", f.version) = (s."trajectoryId", s."turnIndex", s.version) AND f."dismissedBy" IS NULL
    ) AS findings FROM "TurnState" s WHERE s."trajectoryId" = ANY(${trajectoryIds}::text[])`;
  const changed = turns.filter(({ priority, findings }) => priority !== priorityOf(findings));
  await tx.$executeRaw`
    UPDATE "TurnState" s SET severity = flags.severity, priority = flags.priority FROM unnest(
      ${changed.map(({ trajectoryId }) => trajectoryId)}::text[], ${changed.map(({ turnIndex }) => turnIndex)}::int[],
      ${changed.map(({ findings }) => worstSeverity(findings))}::"Severity"[], ${changed.map(({ findings }) => priorityOf(findings))}::int[]
    ) AS flags (id, turn, severity, priority) WHERE s."trajectoryId" = flags.id AND s."turnIndex" = flags.turn`;
}
