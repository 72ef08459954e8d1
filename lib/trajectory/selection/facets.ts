// How many of the selected trajectories have each value of a field.
import { db, joinSql, noSql, sql, type Sql } from "../../platform/db/client";
import { isReadableId } from "../model/titles";
import { fieldOf } from "./fields";
import { LABEL_PREFIX, termFor, valuesIn, type Term } from "./query";
import { termsOf, type Selection } from "./selection";
import { isSelected, meets } from "./selection-sql";

export interface ValueCount {
  value: string;
  /** What pages call it, where that is not the value itself. */
  name?: string;
  count: number;
}

export interface Facet {
  field: string;
  title: string;
  /** Those that some trajectory has, or that the query leaves out. */
  values: ValueCount[];
  /** It has more than are listed. */
  isCut: boolean;
}

const MAX_VALUES = 50;
const MAX_LABELS = 8;

const TITLES = {
  collection: "Collection",
  outcome: "Outcome",
  model: "Model",
  risk: "Risk",
  is: "State",
  repository: "Repository",
  arena: "Arena",
  review: "Review",
};

/**
 * A field's own terms are left out of its counts, so that its other values stay on offer. Each count is then the size of
 * the selection that `withOnly` makes.
 */
export async function listFacets(selection: Selection, labelNames: string[]): Promise<Facet[]> {
  const terms = termsOf(selection);
  const labels = labelNames.map((name) => [LABEL_PREFIX + name, name] as const);
  const isUsed = (field: string): number => Number(terms.some((term) => term.field === field));
  labels.sort(([a], [b]) => isUsed(b) - isUsed(a));
  const facets: Facet[] = [];
  // One at a time, so that a page does not take all the database's connections.
  for (const [field, title] of [...Object.entries(TITLES), ...labels.slice(0, MAX_LABELS)]) {
    const others = terms.filter((term) => term.field !== field || term.isNegated);
    const counts = await countValues(field, isSelected("t", selection, others));
    const leftOut = valuesIn(terms, field, true);
    const values = counts.filter(({ value, count }) => count > 0 || leftOut.includes(value));
    facets.push({ field, title, values: values.slice(0, MAX_VALUES), isCut: values.length > MAX_VALUES });
  }
  return facets;
}

/** `among` is a condition on `"Trajectory" t`. Only values that hold the text `typed` are given. */
export async function countValues(name: string, among: Sql, typed = ""): Promise<ValueCount[]> {
  const { choices, isNamed, value, ignoresCase } = fieldOf(termFor(name));
  if (choices) {
    const holdsTyped = (text: string): boolean => text.toLowerCase().includes(typed.toLowerCase());
    // `has:outcome` says what `outcome:any` does.
    const offered = Object.entries(choices).filter((names) => names[0] !== "any" && names.some(holdsTyped));
    const counts = await countEach(
      offered.map(([choice]) => termFor(name, choice)),
      among,
    );
    return offered.map(([choice, title], at) => ({ value: choice, name: title, count: counts[at] ?? 0 }));
  }
  if (name === "collection") return countDistinct(sql`c.name`, among, typed, { joins: COLLECTIONS });
  const counts = isNamed && value ? await countDistinct(value("t"), among, typed, { ignoresCase }) : [];
  return name === "task" ? withHeadlines(counts) : counts;
}

/** A task's id may be only a hash. */
async function withHeadlines(tasks: ValueCount[]): Promise<ValueCount[]> {
  const rows = await db().trajectory.groupBy({
    by: ["task"],
    where: { task: { in: tasks.map(({ value }) => value).filter((task) => !isReadableId(task)) } },
    _min: { headline: true },
  });
  const headlines = new Map(rows.map(({ task, _min }) => [task, _min.headline]));
  return tasks.map((one) => ({ ...one, name: headlines.get(one.value) ?? undefined }));
}

/** Joins `"Trajectory" t` to each `"Collection" c` that it is in. */
export const COLLECTIONS = sql`
  JOIN "CollectionTrajectory" m ON m."trajectoryId" = t.id JOIN "Collection" c ON c.id = m."collectionId"`;

/** How many meet each term, by the same SQL that selects them. */
export async function countEach(terms: Term[], among: Sql): Promise<number[]> {
  if (terms.length === 0) return [];
  const counters = terms.map((term) => sql`count(*) FILTER (WHERE ${meets("t", term)})`);
  const [{ counts }] = await db().$queryRaw<[{ counts: number[] }]>`
    SELECT ARRAY[${joinSql(counters)}]::int[] AS counts FROM "Trajectory" t WHERE ${among}`;
  return counts;
}

function countDistinct(
  value: Sql,
  among: Sql,
  typed: string,
  { joins = noSql, ignoresCase = false },
): Promise<ValueCount[]> {
  return db().$queryRaw<ValueCount[]>`
    SELECT min(value) AS value, sum(count)::int AS count
    FROM (SELECT ${value} AS value, count(*) FROM "Trajectory" t ${joins} WHERE ${among} GROUP BY 1) spellings
    WHERE value <> '' AND strpos(lower(value), lower(${typed})) > 0
    GROUP BY ${ignoresCase ? sql`lower(value)` : sql`value`} ORDER BY 2 DESC, 1 LIMIT ${MAX_VALUES + 1}`;
}
