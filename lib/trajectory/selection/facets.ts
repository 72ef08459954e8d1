// How many of the selected trajectories have each value of a field.
import { column, db, joinSql, noSql, sql, type Sql } from "../../platform/db/client";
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
  /** Those that some trajectory has, or that the query names. */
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
  const titles = [...Object.entries(TITLES), ...labels.slice(0, MAX_LABELS)];
  const fields = titles.map(([field]) => field);
  const isOwn = (term: Term, field: string): boolean => term.field === field && !term.isNegated;
  const filtered = fields.filter((field) => terms.some((term) => isOwn(term, field)));
  const unfiltered = fields.filter((field) => !filtered.includes(field));

  // One query at a time, so that a page does not take all the database's connections.
  const counts = await countFields(unfiltered, isSelected("t", selection));
  for (const field of filtered) {
    const others = terms.filter((term) => !isOwn(term, field));
    counts.push(...(await countFields([field], isSelected("t", selection, others))));
  }
  return titles.map(([field, title]) => {
    const named = [...valuesIn(terms, field, false), ...valuesIn(terms, field, true)];
    const values = counts
      .filter((one) => one.field === field && (one.count > 0 || named.includes(one.value)))
      .map(withoutField);
    return { field, title, values: values.slice(0, MAX_VALUES), isCut: values.length > MAX_VALUES };
  });
}

/** `among` is a condition on `"Trajectory" t`. Only values that hold the text `typed` are given. */
export async function countValues(name: string, among: Sql, typed = ""): Promise<ValueCount[]> {
  const counts = (await countFields([name], among, typed)).map(withoutField);
  return name === "task" ? withHeadlines(counts) : counts;
}

type FieldCount = ValueCount & { field: string };

const withoutField = ({ field, ...count }: FieldCount): ValueCount => count;

/** However many fields there are, the trajectories are read at most three times. */
async function countFields(fields: string[], among: Sql, typed = ""): Promise<FieldCount[]> {
  const named = fields.flatMap((field) => {
    const { isNamed, value, ignoresCase } = fieldOf(termFor(field));
    return isNamed && value ? { field, value: value("t"), ignoresCase } : [];
  });
  const collection = fields
    .filter((field) => field === "collection")
    .map((field) => ({ field, value: sql`c.name` }));
  return [
    ...(await countChoices(fields, among, typed)),
    ...(await countDistinct(named, among, typed)),
    ...(await countDistinct(collection, among, typed, COLLECTIONS)),
  ];
}

async function countChoices(fields: string[], among: Sql, typed: string): Promise<FieldCount[]> {
  const holdsTyped = (text: string): boolean => text.toLowerCase().includes(typed.toLowerCase());
  const offered = fields.flatMap((field) =>
    Object.entries(fieldOf(termFor(field)).choices ?? {})
      // `has:outcome` says what `outcome:any` does.
      .filter((names) => names[0] !== "any" && names.some(holdsTyped))
      .map(([value, name]) => ({ field, value, name })),
  );
  const counts = await countEach(
    offered.map(({ field, value }) => termFor(field, value)),
    among,
  );
  return offered.map((choice, at) => ({ ...choice, count: counts[at] ?? 0 }));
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

/** The commonest values of each field, and one more than are shown. */
async function countDistinct(
  fields: { field: string; value: Sql; ignoresCase?: boolean }[],
  among: Sql,
  typed: string,
  joins = noSql,
): Promise<FieldCount[]> {
  if (fields.length === 0) return [];
  const each = (part: (name: Sql, one: (typeof fields)[number]) => Sql, separator = ", "): Sql =>
    joinSql(
      fields.map((one, at) => part(column(`value${at}`), one)),
      separator,
    );
  const caseless = fields.flatMap(({ field, ignoresCase }) => (ignoresCase ? field : []));
  // In a row of one grouping set, the columns of the others are null.
  return db().$queryRaw`
    WITH spellings AS (
      SELECT CASE ${each((name, { field }) => sql`WHEN ${name} IS NOT NULL THEN ${field}::text`, " ")} END AS field,
        coalesce(${each((name) => name)}) AS value, count(*)
      FROM (SELECT ${each((name, { value }) => sql`${value} AS ${name}`)} FROM "Trajectory" t ${joins} WHERE ${among}) selected
      GROUP BY GROUPING SETS (${each((name) => name)})
    ), ranked AS (
      SELECT field, min(value) AS value, sum(count)::int AS count,
        row_number() OVER (PARTITION BY field ORDER BY sum(count) DESC, min(value)) AS rank
      FROM spellings WHERE value <> '' AND strpos(lower(value), lower(${typed})) > 0
      GROUP BY field, CASE WHEN field = ANY(${caseless}::text[]) THEN lower(value) ELSE value END)
    SELECT field, value, count FROM ranked WHERE rank <= ${MAX_VALUES + 1} ORDER BY rank`;
}
