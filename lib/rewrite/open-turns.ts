import { db, sql, type Sql } from "../platform/db/client";
import type { Selection } from "../trajectory/selection";
import { selected } from "../trajectory/selection-sql";

const UNWRITTEN = sql`s.status = 'unwritten'`;
const UNREVIEWED_DRAFT = sql`s.status = 'pending' AND s.origin = 'offline'`;

/** The turns that a job may write, as a condition on `"TurnState" s`. It never displaces a person's work. */
export function openToRewriting(withModel: boolean): Sql {
  return withModel ? sql`(${UNWRITTEN} OR ${UNREVIEWED_DRAFT})` : UNWRITTEN;
}

export interface OpenTurns {
  unwritten: number;
  drafts: number;
}

export async function countOpenTurns(selection: Selection): Promise<OpenTurns> {
  const [open] = await db().$queryRaw<[OpenTurns]>`
    SELECT count(*) FILTER (WHERE ${UNWRITTEN})::int AS unwritten,
      count(*) FILTER (WHERE ${UNREVIEWED_DRAFT})::int AS drafts
    FROM "Trajectory" t JOIN "TurnState" s ON s."trajectoryId" = t.id
    WHERE ${selected(selection)}`;
  return open;
}
