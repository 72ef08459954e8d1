import { worstSeverity } from "../checks/finding";
import { runChecks } from "../checks/run-checks";
import type { Db } from "../platform/db/client";
import type { RewriteText } from "../trajectory/rewrite-text";
import { addSearchEntries } from "../trajectory/search";
import type { RewriteOrigin, TurnRef } from "../trajectory/status";

export interface NewRewrite {
  text: RewriteText;
  origin: RewriteOrigin;
  author: string | null;
  call?: {
    recipeId: number;
    prompt: string;
    clipped: string[];
    inputTokens: number;
    outputTokens: number;
    cost: number;
    seconds: number;
  };
}

/** For rewrites made elsewhere: importing the same text again changes nothing. True if it was new. */
export async function addRewriteOnce(
  tx: Db,
  turn: TurnRef,
  text: RewriteText,
  author: string | null,
): Promise<boolean> {
  if ((await tx.rewrite.count({ where: { ...turn, ...text } })) > 0) return false;
  await addRewrite(tx, turn, { text, origin: "imported", author });
  return true;
}

/**
 * Checks a rewrite, stores it as the turn's next version and makes it current. New text never inherits a verdict.
 * Call it inside `changeTurns`.
 */
export async function addRewrite(
  tx: Db,
  { trajectoryId, turnIndex }: TurnRef,
  { text, origin, author, call }: NewRewrite,
): Promise<number> {
  const turn = { trajectoryId, turnIndex };
  const [{ version }] = await tx.$queryRaw<[{ version: number }]>`
    INSERT INTO "Rewrite" ("trajectoryId", "turnIndex", version, obs, thought, act, origin, author)
    SELECT ${trajectoryId}, ${turnIndex}::int, coalesce(max(version), 0) + 1, ${text.obs}, ${text.thought}, ${text.act},
      ${origin}::"RewriteOrigin", ${author}
    FROM "Rewrite" WHERE "trajectoryId" = ${trajectoryId} AND "turnIndex" = ${turnIndex} RETURNING version`;
  if (call) await tx.modelCall.createMany({ data: { ...turn, version, ...call } });
  await addSearchEntries(tx, [{ ...turn, version, texts: [text.obs, text.thought, text.act] }]);
  const findings = runChecks(text);
  if (findings.length > 0)
    await tx.finding.createMany({ data: findings.map((finding) => ({ ...turn, version, ...finding })) });
  await tx.turnState.updateMany({
    where: turn,
    data: { version, origin, status: "pending", approvedAs: null, severity: worstSeverity(findings) },
  });
  return version;
}
