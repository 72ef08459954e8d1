import { z } from "zod";
import type { Db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { changeTurns, requireExecutedTurn } from "../trajectory/change-turns";
import { ordinalSchema, turnRefSchema } from "../trajectory/inputs";
import type { TurnRef } from "../trajectory/status";
import { refreshStanding } from "./refresh-standing";
import { REJECT_REASONS } from "./reject-reasons";

const common = turnRefSchema.extend({
  requestId: z.uuid(),
  /** The version that was on screen, or null if there was none. Left out, it is the current one. */
  version: ordinalSchema.nullish(),
  note: z.string().max(2000, "is longer than 2,000 characters").optional(),
});

export const verdictSchema = z.discriminatedUnion("decision", [
  common.extend({ decision: z.literal("approve") }),
  common.extend({ decision: z.literal("reject"), reason: z.enum(REJECT_REASONS) }),
]);
export type NewVerdict = z.infer<typeof verdictSchema>;

/** A verdict on a version that has since been replaced is kept for that version, and changes nothing else. */
export async function recordVerdict(verdict: NewVerdict, reviewer: string): Promise<void> {
  const { trajectoryId, turnIndex } = verdict;
  await changeTurns(trajectoryId, async (tx) => {
    const state = await requireExecutedTurn(tx, verdict);
    const version = verdict.version === undefined ? state.version : verdict.version;
    if (version !== null) await requireJudgeable(tx, verdict, version);
    else if (verdict.decision === "approve" || verdict.reason !== "bad-action") {
      throw new FilmroomError("conflict", `Turn ${turnIndex} has no rewrite to ${verdict.decision}.`);
    }
    await tx.verdict.createMany({
      data: { ...verdict, version, reviewer, scope: "turn" },
      skipDuplicates: true,
    });
    await refreshStanding(tx, trajectoryId, [turnIndex]);
  });
}

async function requireJudgeable(
  tx: Db,
  { trajectoryId, turnIndex, decision }: TurnRef & Pick<NewVerdict, "decision">,
  version: number,
): Promise<void> {
  const rewrite = await tx.rewrite.findFirst({
    where: { trajectoryId, turnIndex, version },
    select: { findings: { where: { severity: "error" } } },
  });
  if (!rewrite) throw new FilmroomError("not-found", `Turn ${turnIndex} has no version ${version}.`);
  const [error] = rewrite.findings;
  if (error && decision === "approve") {
    throw new FilmroomError(
      "conflict",
      `Turn ${turnIndex} cannot be approved until this is fixed: ${error.message}`,
    );
  }
}
