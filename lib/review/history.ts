import { db } from "../platform/db/client";
import type { TurnRef } from "../trajectory/status";
import { checkedRewrite, WITH_CHECKS, type CurrentRewrite } from "./current-rewrites";
import { standingVerdicts, type GivenVerdict } from "./standing";

export interface Version extends CurrentRewrite {
  verdicts: Pick<GivenVerdict, "reviewer" | "decision" | "reason">[];
  call: {
    recipe: { name: string; version: number };
    prompt: string;
    clipped: string[];
    inputTokens: number;
    outputTokens: number;
    cost: number;
  } | null;
}

/** Every version of a turn's rewrite, oldest first. */
export async function loadHistory({ trajectoryId, turnIndex }: TurnRef): Promise<Version[]> {
  const where = { trajectoryId, turnIndex };
  const [rewrites, verdicts] = await Promise.all([
    db().rewrite.findMany({
      where,
      orderBy: { version: "asc" },
      include: { ...WITH_CHECKS, call: { include: { recipe: { select: { name: true, version: true } } } } },
    }),
    db().verdict.findMany({ where: { ...where, retraction: null }, orderBy: { id: "asc" } }),
  ]);
  return rewrites.map((rewrite) => ({
    ...checkedRewrite(rewrite),
    call: rewrite.call,
    verdicts: standingVerdicts(verdicts).filter(({ version }) => version === rewrite.version),
  }));
}
