import { isDeepStrictEqual } from "node:util";
import { countStaleScores } from "../../behavior/read-behavior";
import { db, sql, type Db, type Sql } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { requireKnownNames } from "../../trajectory/selection/known-names";
import { termsOf } from "../../trajectory/selection/selection";
import {
  withRecommended,
  type ChangedCollection,
  type CollectionPreview,
  type CollectionRequest,
  type PreviewRequest,
  type Rules,
} from "./funnel";
import { keepOrphans, type Orphans } from "./orphans";
import { currentParts, funnelOf, getMadeCollection, requireMade, type StoredPart } from "./read-collection";
import { collectionsIn } from "./sources";
import { keptBy, planSteps } from "./steps";

/** Without `add`, a collection that was made before gets these rules in place of its own. */
export async function makeCollection(request: CollectionRequest): Promise<ChangedCollection> {
  const { name, add } = request;
  const rules = await checkedRules(request);
  return change(name, async (tx) => {
    const earlier = await partsBefore(tx, { name, add });
    if (earlier.some((part) => areSame(part.rules, rules)))
      throw new FilmroomError("conflict", `"${name}" already has a part with these rules.`);
    return { earlier, rules: [rules] };
  });
}

/** Applies the rules of every part to today's data. */
export async function remakeCollection(name: string): Promise<ChangedCollection> {
  for (const { rules, deletedSources } of await requireMade(db(), name)) {
    if (deletedSources.length > 0)
      throw new FilmroomError(
        "conflict",
        `The rules of "${name}" name "${deletedSources[0]}", which has been deleted. Give it new rules instead.`,
      );
    await requireKnownNames(rules.selection);
    await requireCurrentScores(rules);
  }
  return change(name, async (tx) => ({
    earlier: [],
    rules: (await requireMade(tx, name)).map(({ rules }) => rules),
  }));
}

/** Stores nothing. */
export async function previewCollection(request: PreviewRequest): Promise<CollectionPreview> {
  const { name = "", add } = request;
  const rules = await checkedRules(request);
  const earlier = await partsBefore(db(), { name, add });
  const { from, steps, sorted } = planSteps(
    rules,
    earlier.map(({ id }) => id),
  );
  const counts = await db().$queryRaw<{ step: number; count: number }[]>`
    SELECT step, count(*)::int FROM (${sorted}) sorted GROUP BY step`;
  const counted = steps.map((step, at) => ({
    ...step,
    count: counts.find((row) => row.step === at)?.count ?? 0,
  }));
  return { funnel: funnelOf(from, rules, counted) };
}

async function checkedRules({ name, add, recommended, ...given }: PreviewRequest): Promise<Rules> {
  await requireKnownNames(given.selection);
  const rules = recommended ? withRecommended(given) : given;
  await requireCurrentScores(rules);
  return rules;
}

/** A run that an earlier version scored lacks the newer risks, so it would pass a rule against them. */
async function requireCurrentScores({ selection }: Rules): Promise<void> {
  const fields = termsOf(selection).flatMap(({ field, values }) =>
    field === "has" || field === "no" ? values.map(({ text }) => text) : field,
  );
  if (fields.some((field) => ["risk", "quality", "weight"].includes(field)) && (await countStaleScores()) > 0)
    throw new FilmroomError(
      "conflict",
      "Some trajectories' risks and scores are out of date. Re-score first, in Settings or with `filmroom rescore`.",
    );
}

// Through JSON, where a field that is undefined is one that is absent.
const areSame = (one: Rules, other: Rules): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(one)), JSON.parse(JSON.stringify(other)));

/** The parts that a request leaves in place. */
async function partsBefore(tx: Db, { name, add }: { name: string; add: boolean }): Promise<StoredPart[]> {
  const parts = await currentParts(tx, name);
  if (parts.length === 0 && (await tx.collection.count({ where: { name } })) > 0)
    throw new FilmroomError(
      "conflict",
      `There is already a collection "${name}", which was not made from others. Choose another name.`,
    );
  if (add && parts.length === 0)
    throw new FilmroomError("not-found", `There is no collection "${name}" to add to.`);
  return add ? parts : [];
}

async function change(
  name: string,
  decide: (tx: Db) => Promise<{ earlier: StoredPart[]; rules: Rules[] }>,
): Promise<ChangedCollection> {
  const changes = await db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`collection ${name}`}))`;
    const { earlier, rules } = await decide(tx);
    const replaced = (await currentParts(tx, name))
      .slice(earlier.length)
      .flatMap((part) => (rules.some((one) => areSame(one, part.rules)) ? [] : part.rules));
    const { id } = await tx.collection.upsert({ where: { name }, create: { name }, update: {} });
    const partIds = earlier.map((part) => part.id);
    await tx.collectionPart.updateMany({
      where: { collectionId: id, id: { notIn: partIds } },
      data: { isCurrent: false },
    });
    for (const one of rules) partIds.push(await storePart(tx, id, one, partIds));
    await requireSomeKept(tx, partIds.slice(earlier.length));
    const orphans = await updateMembers(tx, { id, name }, { partIds, isAddition: earlier.length > 0 });
    return { replaced, orphans };
  });
  return { ...(await getMadeCollection(name)), ...changes };
}

async function storePart(tx: Db, collectionId: number, rules: Rules, earlierIds: number[]): Promise<number> {
  const sources = await tx.collection.findMany({ where: { name: { in: collectionsIn(rules.selection) } } });
  const sourceIds = Object.fromEntries(sources.map(({ name, id }) => [name, id]));
  if (sources.some(({ id }) => id === collectionId))
    throw new FilmroomError("invalid", "A collection cannot be made from itself. Choose another name.");
  const { id } = await tx.collectionPart.create({ data: { collectionId, rules, sourceIds } });
  const { steps, sorted } = planSteps(rules, earlierIds);
  await tx.$executeRaw`
    INSERT INTO "FunnelStep" ("partId", kind, label, count, "trajectoryIds")
    SELECT ${id}::int, kind, label, coalesce(cardinality(ids), 0), coalesce(ids, '{}')
    FROM unnest(${steps.map(({ kind }) => kind)}::text[], ${steps.map(({ label }) => label)}::text[])
      WITH ORDINALITY steps (kind, label, place)
    LEFT JOIN (SELECT step, array_agg(id) AS ids FROM (${sorted}) sorted GROUP BY step) sets ON step = place - 1
    ORDER BY place`;
  return id;
}

async function requireSomeKept(tx: Db, partIds: number[]): Promise<void> {
  const steps = await tx.funnelStep.findMany({
    where: { partId: { in: partIds }, count: { gt: 0 } },
    select: { kind: true, label: true },
    orderBy: { id: "asc" },
  });
  if (steps.some(({ kind }) => kind === "kept")) return;
  const last = steps.at(-1);
  const cause = last ? `The step "${last.label}" dropped the last.` : "There is none to choose from.";
  const hint = last?.label.startsWith("outcome:")
    ? " If they have no outcomes, import their evaluation's report."
    : "";
  throw new FilmroomError("conflict", `No trajectory would be kept, so nothing was changed. ${cause}${hint}`);
}

/** What the collection gains and loses is stored as two more steps. */
async function updateMembers(
  tx: Db,
  collection: { id: number; name: string },
  { partIds, isAddition }: { partIds: number[]; isAddition: boolean },
): Promise<Orphans | null> {
  const members = sql`SELECT "trajectoryId" AS id FROM "CollectionTrajectory" WHERE "collectionId" = ${collection.id}`;
  const record = async (kind: string, ids: Sql): Promise<Sql> => {
    const [{ id }] = await tx.$queryRaw<[{ id: number }]>`
      INSERT INTO "FunnelStep" ("partId", kind, label, count, "trajectoryIds")
      SELECT ${partIds.at(-1)}::int, ${kind}, '', count(*), coalesce(array_agg(id), '{}') FROM (${ids}) changed RETURNING id`;
    return sql`SELECT unnest("trajectoryIds") AS id FROM "FunnelStep" WHERE id = ${id}`;
  };
  const chosen = keptBy(isAddition ? partIds.slice(-1) : partIds);
  const added = await record("added", sql`${chosen} EXCEPT ${members}`);
  const removed = await record(
    "removed",
    sql`${members} AND "isChosen" AND NOT ${isAddition} EXCEPT ${chosen}`,
  );

  const orphans = await keepOrphans(tx, collection, removed);
  await tx.$executeRaw`
    DELETE FROM "CollectionTrajectory" WHERE "collectionId" = ${collection.id} AND "trajectoryId" IN (${removed})`;
  await tx.$executeRaw`
    INSERT INTO "CollectionTrajectory" ("collectionId", "trajectoryId", "isChosen")
    SELECT ${collection.id}::int, id, true FROM (${added}) added ON CONFLICT DO NOTHING`;
  return orphans;
}
