import { db, joinSql, sql, type Sql } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import type { Selection } from "./selection";

const REVIEW_CONDITIONS: Record<NonNullable<Selection["review"]>, Sql> = {
  unwritten: sql`t."unwrittenCount" > 0`,
  rewritten: sql`t."pendingCount" + t."approvedCount" + t."rejectedCount" + t."disputedCount" > 0`,
  pending: sql`t."pendingCount" > 0`,
  flagged: sql`t."flaggedCount" > 0`,
  approved: sql`t."approvedCount" > 0`,
  rejected: sql`t."rejectedCount" > 0`,
  disputed: sql`t."disputedCount" > 0`,
};

/** A condition on `"Trajectory" t`. */
export function selected({ collection, teacher, search, outcome, review, ids }: Selection): Sql {
  const conditions = [
    collection && inCollection(collection),
    teacher && byTeacher(teacher),
    search && containing(search),
    outcome && sql`t.outcome = ${outcome}::"Outcome"`,
    review && REVIEW_CONDITIONS[review],
    ids && sql`t.id = ANY(${ids}::text[])`,
  ];
  return joinSql([sql`true`, ...conditions.filter((condition) => typeof condition === "object")], " AND ");
}

function inCollection(name: string): Sql {
  return sql`t.id IN (
    SELECT m."trajectoryId" FROM "CollectionTrajectory" m JOIN "Collection" c ON c.id = m."collectionId"
    WHERE c.name = ${name})`;
}

/** Where a source names no model, its player's name has to do. */
export const TEACHER = sql`coalesce(t.model, t.player)`;

/** Gateways put their own prefixes before a model's name, so the last segment alone also matches. */
function byTeacher(model: string): Sql {
  return sql`(${TEACHER} = ${model} OR regexp_replace(${TEACHER}, '^.*/', '') = ${model})`;
}

function containing(text: string): Sql {
  const has = (column: Sql): Sql => sql`strpos(lower(${column}), lower(${text})) > 0`;
  const inList = (column: Sql): Sql =>
    sql`EXISTS (SELECT FROM jsonb_array_elements(${column}) e WHERE ${has(sql`e->>'text'`)})`;
  return sql`(${has(sql`concat_ws(' ', t.id, t.name, t.source, t.model)`)}
    OR EXISTS (SELECT FROM "TrajectoryText" x WHERE x."trajectoryId" = t.id AND (${has(sql`x.task`)} OR ${inList(sql`x.closing`)}))
    OR EXISTS (SELECT FROM "Turn" u WHERE u."trajectoryId" = t.id
      AND (${has(sql`u.thought`)} OR ${inList(sql`u.commands`)} OR ${inList(sql`u.observation`)}))
    OR EXISTS (SELECT FROM "Rewrite" r WHERE r."trajectoryId" = t.id AND ${has(sql`concat_ws(' ', r.obs, r.thought, r.act)`)}))`;
}

/** A mistyped name would otherwise select nothing and look like success. */
export async function requireKnownNames({ collection, teacher }: Selection): Promise<void> {
  if (collection && !(await db().collection.findUnique({ where: { name: collection } }))) {
    const known = await db().collection.findMany({ orderBy: { name: "asc" } });
    throw unknownName(
      "collection",
      collection,
      known.map(({ name }) => name),
    );
  }
  if (!teacher) return;
  const models = await db().$queryRaw<{ model: string; matches: boolean }[]>`
    SELECT DISTINCT ${TEACHER} AS model, ${byTeacher(teacher)} AS matches FROM "Trajectory" t
    WHERE ${TEACHER} IS NOT NULL AND ${selected({ collection })} ORDER BY 1`;
  if (!models.some(({ matches }) => matches)) {
    throw unknownName(
      "teacher",
      teacher,
      models.map(({ model }) => model),
    );
  }
}

function unknownName(kind: string, name: string, known: string[]): FilmroomError {
  const choices = known.length > 0 ? ` Choose from: ${known.slice(0, 20).join(", ")}.` : "";
  return new FilmroomError("not-found", `There is no ${kind} "${name}".${choices}`);
}
