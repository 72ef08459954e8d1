import { sql, type Db, type Sql } from "../platform/db/client";
import type { TurnRef } from "../trajectory/status";
import { standingOf, type GivenVerdict } from "./standing";

/** Rows of `"trajectoryId"` and `"turnIndex"`. */
export function turnList(turns: TurnRef[]): Sql {
  return sql`SELECT * FROM unnest(${turns.map(({ trajectoryId }) => trajectoryId)}::text[], ${turns.map(({ turnIndex }) => turnIndex)}::int[])
    AS listed ("trajectoryId", "turnIndex")`;
}

/** Works the turns' status out again from their verdicts. Call it inside `changeTurns`. */
export async function refreshStanding(tx: Db, turns: TurnRef[]): Promise<void> {
  const rows = await tx.$queryRaw<(TurnRef & { version: number | null; verdicts: GivenVerdict[] })[]>`
    SELECT s."trajectoryId", s."turnIndex", s.version, (
      SELECT coalesce(json_agg(v ORDER BY v.id), '[]') FROM "Verdict" v
      WHERE (v."trajectoryId", v."turnIndex") = (s."trajectoryId", s."turnIndex")
        AND NOT EXISTS (SELECT FROM "Retraction" WHERE "verdictId" = v.id)) AS verdicts
    FROM (${turnList(turns)}) listed JOIN "TurnState" s USING ("trajectoryId", "turnIndex") WHERE s.status <> 'idle'`;
  const now = rows.map(({ verdicts, version }) => standingOf(verdicts, version));
  await tx.$executeRaw`
    UPDATE "TurnState" s SET status = now.status, "approvedAs" = now.scope, "soleReader" = now.reader, "badAction" = now.bad
    FROM unnest(
      ${rows.map(({ trajectoryId }) => trajectoryId)}::text[], ${rows.map(({ turnIndex }) => turnIndex)}::int[],
      ${now.map(({ status }) => status)}::"TurnStatus"[], ${now.map(({ approvedAs }) => approvedAs)}::"VerdictScope"[],
      ${now.map(({ soleReader }) => soleReader)}::text[], ${now.map(({ badAction }) => badAction)}::boolean[]
    ) AS now (id, turn, status, scope, reader, bad) WHERE s."trajectoryId" = now.id AND s."turnIndex" = now.turn`;
}
