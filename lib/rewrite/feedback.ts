import { db } from "../platform/db/client";
import { renderRewrite } from "../trajectory/rewrite-text";
import type { TurnRef } from "../trajectory/status";

/** What reviewers and checks said of the version that is being replaced, for the model that replaces it. */
export async function loadFeedback(
  { trajectoryId, turnIndex }: TurnRef,
  version: number | null,
  note?: string,
): Promise<string> {
  const where = { trajectoryId, turnIndex, version: version ?? 0 };
  const [rewrite, rejections] = await Promise.all([
    db().rewrite.findFirst({ where, include: { findings: { where: { dismissedBy: null } } } }),
    db().verdict.findMany({
      where: { ...where, decision: "reject", retraction: null },
      orderBy: { id: "asc" },
    }),
  ]);
  // Text that knew the command's result would pass that result on.
  const findings = rewrite?.findings ?? [];
  const knewTooMuch =
    rejections.some(({ reason }) => reason === "hindsight") ||
    findings.some(({ check }) => check === "hindsight");
  return [
    rewrite && !knewTooMuch && `It said:\n${renderRewrite(rewrite)}`,
    ...rejections.map(
      (verdict) => `A reviewer rejected it as ${verdict.reason}${verdict.note ? `: ${verdict.note}` : "."}`,
    ),
    ...new Set(findings.map(({ message, wording }) => `A check found: ${knewTooMuch ? wording : message}`)),
    note && `The reviewer asks: ${note}`,
  ]
    .filter(Boolean)
    .join("\n");
}
