import { joinSql, sql, table, type Sql } from "../../platform/db/client";
import { isComparison, type Field, type Scope } from "./field-kinds";
import { fieldOf, findField } from "./fields";
import { queryError, type Term } from "./query";
import { isSearch, termsOf, type Selection } from "./selection";

/** `trajectory` is the alias of a `Trajectory`. A mistake in the query is thrown as a `QueryError`. */
export function isSelected(trajectory: string, selection: Selection, terms = termsOf(selection)): Sql {
  const condition = meetsAll(trajectory, terms);
  return selection.ids
    ? sql`${condition} AND ${table(trajectory)}.id = ANY(${selection.ids}::text[])`
    : condition;
}

/** Selected, and not excluded by a reviewer. For anything that works on turns. */
export function isInUse(trajectory: string, selection: Selection, terms?: Term[]): Sql {
  return sql`${isSelected(trajectory, selection, terms)} AND ${table(trajectory)}."excludedBy" IS NULL`;
}

export function meetsAll(trajectory: string, terms: Term[]): Sql {
  const collections = terms.filter(({ field }) => field === "collection");
  const scope: Scope = (alias) => meetsAll(alias, collections);
  return joinSql([sql`true`, ...terms.map((term) => meets(trajectory, term, scope))], " AND ");
}

/** A negated term keeps the trajectories that have no value. */
export function meets(trajectory: string, term: Term, scope: Scope = () => sql`true`): Sql {
  const field = fieldOf(term);
  refuseLookalikes(term, field);
  if ("matches" in field) {
    const conditions = term.values.map((value) => sql`(${field.matches(trajectory, value, scope)})`);
    const any = sql`(${joinSql(conditions, " OR ")})`;
    return term.isNegated ? sql`(${any} IS NOT TRUE)` : any;
  }
  // A UNION is worked out once, from the index. With OR, or UNION ALL, the planner may go through it for each row.
  const ids = joinSql(
    term.values.map((value) => sql`(${field.ids(value)})`),
    " UNION ",
  );
  const id = sql`${table(trajectory)}.id`;
  return term.isNegated
    ? sql`NOT EXISTS (SELECT FROM (${ids}) matching (id) WHERE matching.id = ${id})`
    : sql`${id} IN (${ids})`;
}

/** Where a term is met: rows of `id`, `turn` and `excerpt`. Undefined if its field is not about turns. */
export function hitsOf(term: Term, scope: Scope = () => sql`true`): Sql | undefined {
  const { hits } = fieldOf(term);
  return (
    hits &&
    joinSql(
      term.values.map((value) => sql`(${hits(value, scope)})`),
      " UNION ALL ",
    )
  );
}

/** `turns>50` would be a search for that text, and `tokens:<32,000` would mean under 32, or 0. */
function refuseLookalikes(term: Term, field: Field): void {
  const { field: name, values } = term;
  for (const [at, { text, isLiteral, span }] of values.entries()) {
    if (isLiteral) continue;
    const [, meant = "", operator, rest] = /^([^<>=]+)([<>]=?|=+)(.*)$/.exec(text) ?? [];
    if (name === "text" && findField(meant)) {
      const fix = `${meant}:${operator?.startsWith("=") ? "" : operator}${rest}`;
      throw queryError(span, "A field is followed by a colon, and text like this goes in quotes.", fix);
    }
    const before = values[at - 1];
    if (!before || !/^\d{3}($|\.)/.test(text) || "ids" in field || isSearch(term)) continue;
    if (isComparison(before) || (field.isNumeric && text.startsWith("0")))
      throw queryError(span, 'A comma means "or". Write a number without one, like 32000 or 32k.');
  }
}
