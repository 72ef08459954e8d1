import { checkRewrite, setThoughts } from "../checks/check-rewrite";
import { storeJudgements, type Judgement } from "../checks/judge/judge";
import { refreshCheckable, type Checkable } from "../checks/load-checkable";
import { recheckTurns } from "../checks/recheck";
import { checksStamp } from "../checks/settings";
import { storeChecked } from "../checks/store-findings";
import type { Db } from "../platform/db/client";
import type { Used } from "../platform/llm/ask-model";
import type { RewriteText } from "../trajectory/model/rewrite-text";
import type { RewriteOrigin } from "../trajectory/model/status";
import { dropSearchEntry } from "../trajectory/search/search-index";
import { setNewVersions } from "../turns/turn-state";

export interface NewRewrite {
  text: RewriteText;
  origin: RewriteOrigin;
  author: string | null;
  requestId?: string;
  call?: Used & { recipeId: number; prompt: string; clipped: string[] };
  /** Made before the transaction, since it calls a model. */
  judgement?: Judgement;
}

export type TurnRewrite = NewRewrite & { turnIndex: number };

export type ImportedRewrite = Pick<TurnRewrite, "turnIndex" | "text" | "author">;

export interface ImportCounts {
  imported: number;
  /** Their very text is already a version of their turn. */
  duplicates: number;
  /** Left out, because their turn's current version is approved or a person's edit. */
  kept: number;
  /** Imported over such a version. */
  displaced: number;
}

/** For rewrites made elsewhere. Importing the same text again changes nothing, and people's work stays unless `replace`. */
export async function addImportedRewrites(
  tx: Db,
  trajectory: Checkable,
  rewrites: ImportedRewrite[],
  { replace = false } = {},
): Promise<ImportCounts> {
  const where = {
    trajectoryId: trajectory.trajectoryId,
    turnIndex: { in: rewrites.map(({ turnIndex }) => turnIndex) },
  };
  const stored = await tx.rewrite.findMany({
    where,
    select: { turnIndex: true, obs: true, thought: true, act: true },
  });
  const reviewed = await tx.turnState.findMany({
    where: { ...where, OR: [{ status: { in: ["approved", "disputed"] } }, { origin: "person" }] },
    select: { turnIndex: true },
  });
  const keyOf = (turnIndex: number, { obs, thought, act }: RewriteText): string =>
    JSON.stringify([turnIndex, obs, thought, act]);
  const known = new Set(stored.map((one) => keyOf(one.turnIndex, one)));
  const reviewedTurns = new Set(reviewed.map(({ turnIndex }) => turnIndex));
  const fresh = rewrites.filter(({ turnIndex, text }) => !known.has(keyOf(turnIndex, text)));
  const unreviewed = fresh.filter(({ turnIndex }) => !reviewedTurns.has(turnIndex));
  const added = replace ? fresh : unreviewed;
  if (added.length > 0)
    await addRewrites(
      tx,
      trajectory,
      added.map((one) => ({ ...one, origin: "imported" })),
    );
  return {
    imported: added.length,
    duplicates: rewrites.length - fresh.length,
    kept: fresh.length - added.length,
    displaced: added.length - unreviewed.length,
  };
}

export async function addRewrite(tx: Db, trajectory: Checkable, rewrite: TurnRewrite): Promise<number> {
  const [version = 0] = await addRewrites(tx, trajectory, [rewrite]);
  return version;
}

/**
 * Checks each rewrite, stores it as its turn's next version and makes it current. New text never inherits a verdict.
 * Call it inside `changeTurns`, with at most one rewrite for a turn.
 */
export async function addRewrites(tx: Db, trajectory: Checkable, rewrites: TurnRewrite[]): Promise<number[]> {
  const { trajectoryId } = trajectory;
  await refreshCheckable(tx, trajectory);
  const affected = setThoughts(trajectory, new Map(rewrites.map((one) => [one.turnIndex, one.text.thought])));
  const checked = rewrites.map((rewrite) => {
    const { findings, specifics } = checkRewrite(trajectory, rewrite.turnIndex, rewrite.text);
    return { ...rewrite, specifics, findings: [...findings, ...(rewrite.judgement?.findings ?? [])] };
  });
  // If the checks were switched while a job ran, the trajectory's findings are mixed, and so are due to be made again.
  const stamp = checksStamp(trajectory.off);
  const versions = await tx.$queryRaw<{ turnIndex: number; version: number }[]>`
    WITH given AS (
      SELECT given.*, 1 + (SELECT coalesce(max(version), 0) FROM "Rewrite"
        WHERE "trajectoryId" = ${trajectoryId} AND "turnIndex" = given.turn) AS version
      FROM unnest(
        ${rewrites.map(({ turnIndex }) => turnIndex)}::int[], ${rewrites.map(({ text }) => text.obs)}::text[],
        ${rewrites.map(({ text }) => text.thought)}::text[], ${rewrites.map(({ text }) => text.act)}::text[],
        ${rewrites.map(({ origin }) => origin)}::"RewriteOrigin"[], ${rewrites.map(({ author }) => author)}::text[],
        ${rewrites.map(({ requestId }) => requestId ?? null)}::text[]
      ) AS given (turn, obs, thought, act, origin, author, request)
    ), added AS (
      INSERT INTO "Rewrite" ("trajectoryId", "turnIndex", version, replaces, obs, thought, act, "textHash", origin, author, "requestId")
      SELECT ${trajectoryId}, turn, given.version, s.version, obs, thought, act, md5(jsonb_build_array(obs, thought, act)::text),
        given.origin, author, request
      FROM given LEFT JOIN "TurnState" s ON s."trajectoryId" = ${trajectoryId} AND s."turnIndex" = given.turn
    ), stamped AS (
      UPDATE "Trajectory" SET "checkedWith" = CASE WHEN "checkedWith" IS NULL THEN ${stamp} ELSE '' END,
        "checkedInputs" = CASE WHEN "checkedWith" IS NULL THEN ${trajectory.inputs} ELSE "checkedInputs" END
      WHERE id = ${trajectoryId} AND "checkedWith" IS DISTINCT FROM ${stamp}
    )
    SELECT turn AS "turnIndex", version FROM given`;

  const versionOf = new Map(versions.map(({ turnIndex, version }) => [turnIndex, version]));
  const stored = checked.map(({ turnIndex, ...rewrite }) => ({
    ...rewrite,
    key: { trajectoryId, turnIndex, version: versionOf.get(turnIndex) ?? 0 },
  }));
  await setNewVersions(
    tx,
    stored.map(({ key, origin, findings }) => ({ ...key, origin, findings })),
  );
  const calls = stored.flatMap(({ key, call }) => (call ? { ...key, ...call } : []));
  if (calls.length > 0) await tx.modelCall.createMany({ data: calls });
  await storeChecked(tx, stored);
  await storeJudgements(
    tx,
    stored.flatMap(({ key, judgement }) => (judgement ? { key, judgement } : [])),
  );
  await recheckTurns(tx, trajectory, affected);
  await dropSearchEntry(tx, trajectoryId);
  return stored.map(({ key }) => key.version);
}
