import { db, joinSql, sql, type Sql } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { searchedTrajectories, searchHits } from "./search";
import type { Selection } from "./selection";

const REVIEW_CONDITIONS: Record<NonNullable<Selection["review"]>, Sql> = {
  unwritten: sql`t."unwrittenCount" > 0`,
  rewritten: sql`t."pendingCount" + t."approvedCount" + t."rejectedCount" + t."disputedCount" > 0`,
  pending: sql`t."pendingCount" > 0`,
  flagged: sql`t."flaggedCount" > 0`,
  approved: sql`t."approvedCount" > 0`,
  rejected: sql`t."rejectedCount" > 0`,
  disputed: sql`t."disputedCount" > 0`,
  excluded: sql`t."excludedBy" IS NOT NULL`,
};

const CHECKING_CONDITIONS: Record<NonNullable<Selection["checking"]>, Sql> = {
  all: sql`t."editCount" > 0 AND t."checkedEditCount" = t."editCount"`,
  "not-all": sql`t."checkedEditCount" < t."editCount"`,
  "no-edits": sql`t."editCount" = 0`,
};

const marked = (mark: string): Sql => sql`t."behaviorCounts" -> ${mark}::text IS NOT NULL`;

const CONDITIONS: { [Name in keyof Required<Selection>]: (value: NonNullable<Selection[Name]>) => Sql } = {
  collection: inCollection,
  teacher: byTeacher,
  search: containing,
  arena: (arena) => sql`lower(t.arena) = lower(${arena})`,
  round: (round) => sql`t.round = ${round}`,
  outcome: (outcome) =>
    outcome === "any" ? sql`t.outcome IS NOT NULL` : sql`t.outcome = ${outcome}::"Outcome"`,
  exitStatus: (status) => sql`t."exitStatus" = ${status}`,
  qualityFrom: (least) => sql`t.quality >= ${least}`,
  qualityBelow: (limit) => sql`t.quality < ${limit}`,
  checking: (checking) => CHECKING_CONDITIONS[checking],
  tag: marked,
  category: marked,
  risk: (risk) => (risk === "secret" ? sql`t."secretCount" > 0` : marked(risk)),
  review: (state) => REVIEW_CONDITIONS[state],
  ids: (ids) => sql`t.id = ANY(${ids}::text[])`,
};

/** A condition on `"Trajectory" t`. */
export function selected(selection: Selection): Sql {
  const conditions = (Object.keys(CONDITIONS) as (keyof Selection)[]).flatMap((name) => {
    const value = selection[name];
    return value === undefined ? [] : CONDITIONS[name](value as never);
  });
  return joinSql([sql`true`, ...conditions], " AND ");
}

/** The same, less those that a reviewer has excluded. For anything that works on turns. */
export function inUse(selection: Selection): Sql {
  return sql`${selected(selection)} AND t."excludedBy" IS NULL`;
}

/** A condition on `"Trajectory" t` and `"TurnState" s`. A filter that is about turns keeps only the turns that it matches. */
export function selectedTurns(selection: Selection): Sql {
  const { search, tag, category, risk, review } = selection;
  const has = (mark: string, column: Sql): Sql => sql`EXISTS (SELECT FROM "TurnBehavior" b
    WHERE (b."trajectoryId", b."turnIndex") = (s."trajectoryId", s."turnIndex") AND ${mark} = ANY(${column}))`;
  const conditions = [
    tag && has(tag, sql`b.tags`),
    category && has(category, sql`b.categories`),
    risk && risk !== "secret" && has(risk, sql`b.risks`),
    review === "flagged" && sql`s.severity >= 'warning'`,
    search && sql`(s."trajectoryId", s."turnIndex") IN (${turnsContaining(search)})`,
  ];
  return joinSql(
    [inUse({ ...selection, search: undefined }), ...conditions.filter((one) => typeof one === "object")],
    " AND ",
  );
}

// Not a join: Postgres never analyses a table as small as "Collection", and would expect a few trajectories in each.
function inCollection(name: string): Sql {
  return sql`t.id IN (
    SELECT "trajectoryId" FROM "CollectionTrajectory"
    WHERE "collectionId" = (SELECT id FROM "Collection" WHERE name = ${name}))`;
}

/** Where a source names no model, its player's name has to do. */
export const TEACHER = sql`coalesce(t.model, t.player)`;

/** Gateways put their own prefixes before a model's name, so the last segment alone also matches. */
function byTeacher(model: string): Sql {
  return sql`(${TEACHER} = ${model} OR split_part(${TEACHER}, '/', -1) = ${model})`;
}

// A UNION is worked out once, from the index. With OR, or UNION ALL, the planner may go through it for each row.
function containing(text: string): Sql {
  return sql`t.id IN (${named(text)} UNION (${searchedTrajectories(text)}))`;
}

/** A match in a trajectory's name or task takes in all its turns. */
function turnsContaining(text: string): Sql {
  return sql`
    SELECT DISTINCT hit.id, found."turnIndex"
    FROM (SELECT id, 0 AS turn FROM (${named(text)}) named UNION SELECT id, turn FROM (${searchHits(text)}) hit) hit
    JOIN "TurnState" found ON found."trajectoryId" = hit.id AND hit.turn IN (0, found."turnIndex")`;
}

function named(text: string): Sql {
  return sql`SELECT id FROM "Trajectory" WHERE strpos(lower(id || ' ' || name || ' ' || source), lower(${text})) > 0`;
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
