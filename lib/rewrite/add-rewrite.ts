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

export async function addRewrite(
  tx: Db,
  { trajectoryId, turnIndex }: TurnRef,
  rewrite: NewRewrite,
): Promise<number> {
  const [version] = await addRewrites(tx, trajectoryId, [{ ...rewrite, turnIndex }]);
  return version ?? 0;
}

/**
 * Checks each rewrite, stores it as its turn's next version and makes it current. New text never inherits a verdict.
 * Call it inside `changeTurns`, with at most one rewrite for a turn.
 */
export async function addRewrites(
  tx: Db,
  trajectoryId: string,
  rewrites: (NewRewrite & { turnIndex: number })[],
): Promise<number[]> {
  const checked = rewrites.map((rewrite) => ({ ...rewrite, findings: runChecks(rewrite.text) }));
  const versions = await tx.$queryRaw<{ turnIndex: number; version: number }[]>`
    WITH given AS (
      SELECT given.*, 1 + (SELECT coalesce(max(version), 0) FROM "Rewrite"
        WHERE "trajectoryId" = ${trajectoryId} AND "turnIndex" = given.turn) AS version
      FROM unnest(
        ${checked.map(({ turnIndex }) => turnIndex)}::int[], ${checked.map(({ text }) => text.obs)}::text[],
        ${checked.map(({ text }) => text.thought)}::text[], ${checked.map(({ text }) => text.act)}::text[],
        ${checked.map(({ origin }) => origin)}::"RewriteOrigin"[], ${checked.map(({ author }) => author)}::text[],
        ${checked.map(({ findings }) => worstSeverity(findings))}::"Severity"[]
      ) AS given (turn, obs, thought, act, origin, author, severity)
    ), added AS (
      INSERT INTO "Rewrite" ("trajectoryId", "turnIndex", version, obs, thought, act, origin, author)
      SELECT ${trajectoryId}, turn, version, obs, thought, act, origin, author FROM given
    )
    UPDATE "TurnState" s
    SET version = given.version, origin = given.origin, severity = given.severity, status = 'pending', "approvedAs" = NULL
    FROM given WHERE s."trajectoryId" = ${trajectoryId} AND s."turnIndex" = given.turn RETURNING s."turnIndex", s.version`;

  const versionOf = new Map(versions.map(({ turnIndex, version }) => [turnIndex, version]));
  const stored = checked.map(({ turnIndex, ...rewrite }) => ({
    ...rewrite,
    key: { trajectoryId, turnIndex, version: versionOf.get(turnIndex) ?? 0 },
  }));
  const calls = stored.flatMap(({ key, call }) => (call ? { ...key, ...call } : []));
  if (calls.length > 0) await tx.modelCall.createMany({ data: calls });
  const findings = stored.flatMap(({ key, findings }) => findings.map((finding) => ({ ...key, ...finding })));
  if (findings.length > 0) await tx.finding.createMany({ data: findings });
  await addSearchEntries(
    tx,
    stored.map(({ key, text }) => ({ ...key, texts: [text.obs, text.thought, text.act] })),
  );
  return stored.map(({ key }) => key.version);
}
