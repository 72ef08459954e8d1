import { z } from "zod";
import { db, type Db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { maskSecrets } from "../../platform/secrets/masker";
import type { Selection } from "../../trajectory/selection/selection";
import {
  funnelSchema,
  rulesSchema,
  type CollectionFunnels,
  type Counted,
  type Funnel,
  type MadeCollection,
  type Rules,
} from "./funnel";
import { sourcesOf, splitSelection, withRenamed } from "./sources";

type CountedStep = Counted & { kind: string; label: string };

export interface StoredPart {
  id: number;
  /** With the names that its sources have today. */
  rules: Rules;
  deletedSources: string[];
  steps: CountedStep[];
  madeAt: string;
}

/** Empty unless the collection was made from others. */
export async function currentParts(tx: Db, name: string): Promise<StoredPart[]> {
  const rows = await tx.collectionPart.findMany({
    where: { collection: { name }, isCurrent: true },
    include: { steps: { omit: { trajectoryIds: true, partId: true }, orderBy: { id: "asc" } } },
    orderBy: { id: "asc" },
  });
  const names = new Map((await tx.collection.findMany()).map(({ id, name }) => [id, name]));
  return rows.map(({ id, createdAt, ...row }) => {
    const rules = rulesSchema.parse(row.rules);
    const sources = Object.entries(z.record(z.string(), z.int()).parse(row.sourceIds));
    const newNames = new Map(sources.map(([old, sourceId]) => [old, names.get(sourceId) ?? old]));
    const selection = withRenamed(rules.selection, newNames);
    const deletedSources = sources.flatMap(([old, sourceId]) => (names.has(sourceId) ? [] : old));
    const steps = row.steps.map(({ id: step, ...counted }) => ({ ...counted, step }));
    return { id, rules: { ...rules, selection }, deletedSources, steps, madeAt: createdAt.toISOString() };
  });
}

export async function requireMade(tx: Db, name: string): Promise<StoredPart[]> {
  const parts = await currentParts(tx, name);
  if (parts.length > 0) return parts;
  const exists = (await tx.collection.count({ where: { name } })) > 0;
  throw new FilmroomError(
    "not-found",
    exists ? `"${name}" was not made from other collections.` : `There is no collection "${name}".`,
  );
}

function countOf(steps: CountedStep[], kind: string): Counted {
  const { count = 0, step } = steps.find((one) => one.kind === kind) ?? {};
  return { count, step };
}

export function funnelOf(source: string, { seed, from = source }: Rules, steps: CountedStep[]): Funnel {
  const dropped = steps.slice(
    0,
    steps.findIndex(({ kind }) => kind === "kept"),
  );
  const kept = countOf(steps, "kept");
  const total = dropped.reduce((sum, { count }) => sum + count, kept.count);
  return funnelSchema.parse({ from, total, dropped, kept, seed });
}

export async function getMadeCollection(name: string): Promise<MadeCollection> {
  const parts = await requireMade(db(), name);
  const { id } = await db().collection.findUniqueOrThrow({ where: { name } });
  const [trajectories, unchosen, deleted] = await Promise.all([
    db().collectionTrajectory.count({ where: { collectionId: id } }),
    db().collectionTrajectory.count({ where: { collectionId: id, isChosen: false } }),
    Promise.all(parts.map(countDeleted)),
  ]);
  const lastSteps = parts.at(-1)?.steps ?? [];
  return {
    id,
    name,
    trajectories,
    parts: parts.map(({ rules, steps, madeAt, deletedSources }, at) => ({
      rules,
      funnel: funnelOf(splitSelection(rules.selection).from, rules, steps),
      madeAt,
      deletedSources,
      deleted: deleted[at] ?? 0,
    })),
    added: countOf(lastSteps, "added"),
    removed: countOf(lastSteps, "removed"),
    unchosen,
  };
}

async function countDeleted({ id }: StoredPart): Promise<number> {
  const [{ count }] = await db().$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM (
      SELECT unnest("trajectoryIds") FROM "FunnelStep" WHERE "partId" = ${id} AND kind NOT IN ('added', 'removed')
      EXCEPT SELECT id FROM "Trajectory") deleted`;
  return count;
}

/** The collections whose rules name this one. */
export async function madeFrom(collectionId: number): Promise<string[]> {
  const rows = await db().$queryRaw<{ name: string }[]>`
    SELECT DISTINCT c.name FROM "CollectionPart" p JOIN "Collection" c ON c.id = p."collectionId",
      jsonb_each_text(p."sourceIds") source
    WHERE p."isCurrent" AND source.value::int = ${collectionId} ORDER BY 1`;
  return rows.map(({ name }) => name);
}

/** Of the collections that a selection draws on, and those that they were made from in turn. */
export async function funnelsBehind(selection: Selection): Promise<CollectionFunnels[]> {
  const funnels: CollectionFunnels[] = [];
  const names = new Set(sourcesOf(selection));
  for (const name of names) {
    if ((await currentParts(db(), name)).length === 0) continue;
    const { parts, unchosen } = await getMadeCollection(name);
    // A step's id means nothing outside this database.
    const portable = parts.map(({ funnel: { dropped, kept, ...rest } }) => ({
      ...rest,
      dropped: dropped.map(({ step, ...counted }) => counted),
      kept: { count: kept.count },
    }));
    funnels.push({ collection: name, parts: portable, unchosen });
    for (const { rules } of parts) for (const source of sourcesOf(rules.selection)) names.add(source);
  }
  // A query may search for a key, and these go out on a dataset's card.
  return maskSecrets(funnels);
}
