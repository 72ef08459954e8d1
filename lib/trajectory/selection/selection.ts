import { z } from "zod";
import { CATEGORIES, TAGS } from "../model/behavior";
import { trajectoryIdSchema } from "../model/inputs";
import { CHECKING_NAMES, OUTCOME_NAMES, REVIEW_NAMES, RISK_FILTER_NAMES } from "./filter-names";
import { comparing, formatTerm, parseQuery, QueryError, termFor, type Term } from "./query";

const label = z.string().min(1).max(500);
const keyOf = <Key extends string>(names: Record<Key, string>) => z.enum(Object.keys(names) as Key[]);

// From an address, a number arrives as text.
const number = z.union([z.number(), z.string().trim().min(1).transform(Number)]).pipe(z.number());

/** Which trajectories are meant. The explorer, rewriting, review and datasets all take this one shape. */
export const selectionSchema = z
  .object({
    where: z
      .string()
      .trim()
      .min(1, "is empty")
      .describe("A query in the filter language, such as outcome:resolved -risk:loop"),
    collection: label,
    teacher: label,
    search: z.string().trim().min(1).max(200, "is longer than 200 characters"),
    arena: label,
    round: number.pipe(z.int32()),
    outcome: keyOf(OUTCOME_NAMES),
    exitStatus: label,
    qualityFrom: number,
    qualityBelow: number,
    checking: keyOf(CHECKING_NAMES),
    tag: z.enum(TAGS),
    category: z.enum(CATEGORIES),
    risk: keyOf(RISK_FILTER_NAMES),
    review: keyOf(REVIEW_NAMES),
    ids: z.array(trajectoryIdSchema),
    ticked: label.describe("Stands for ticked rows that are too many for an address"),
  })
  .partial();
export type Selection = z.infer<typeof selectionSchema>;

type Filters = Required<Omit<Selection, "where" | "ids">>;

/** Each of the single filters is short for a term. */
const TERMS: { [Name in keyof Filters]: (value: Filters[Name]) => Term } = {
  collection: (name) => termFor("collection", name),
  teacher: (name) => termFor("model", name),
  arena: (name) => termFor("arena", name),
  round: (round) => comparing("round", `${round}`),
  outcome: (outcome) => termFor("outcome", outcome),
  exitStatus: (status) => termFor("exit-status", status),
  qualityFrom: (least) => comparing("quality", `>=${least}`),
  qualityBelow: (limit) => comparing("quality", `<${limit}`),
  checking: (checking) => termFor("checking", checking),
  review: (state) => termFor("review", state),
  tag: (tag) => termFor("tag", tag),
  category: (category) => termFor("category", category),
  risk: (risk) => termFor("risk", risk),
  ticked: (id) => termFor("ticked", id),
  search: (text) => termFor("text", text),
};

function singleTerms(selection: Selection): Term[] {
  return (Object.keys(TERMS) as (keyof Filters)[]).flatMap((name) => {
    const value = selection[name];
    return value === undefined ? [] : TERMS[name](value as never);
  });
}

/** All that a selection asks for, but its ids. */
export const termsOf = (selection: Selection): Term[] => [
  ...singleTerms(selection),
  ...parseQuery(selection.where ?? ""),
];

/** The selection as one query, but for its ids. A mistake in `where` is kept as it was typed. */
export const queryOf = (selection: Selection): string =>
  [...singleTerms(selection).map(formatTerm), selection.where].filter(Boolean).join(" ");

/** The parameters of an address that `queryOf` reads. */
export const QUERY_PARAMETERS = ["where", ...Object.keys(TERMS)];

/** The part of a selection that no query says: the rows that were ticked. */
export const rowsOf = (selection: Selection): Selection =>
  Object.fromEntries(Object.entries(selection).filter(([name]) => !QUERY_PARAMETERS.includes(name)));

/** A query as a selection. One collection is kept apart, since there it is stored by id and survives a renaming. */
export function selectionOf(query: string): Pick<Selection, "collection" | "where"> {
  const terms = termsOrNone(query).filter(({ field }) => field === "collection");
  const [{ values, isNegated, span } = termFor("collection")] = terms;
  if (terms.length !== 1 || values.length > 1 || isNegated) return { where: query.trim() || undefined };
  const rest = `${query.slice(0, span?.start).trim()} ${query.slice(span?.end).trim()}`;
  return { collection: values[0]?.text, where: rest.trim() || undefined };
}

function termsOrNone(query: string): Term[] {
  try {
    return parseQuery(query);
  } catch (error) {
    if (error instanceof QueryError) return [];
    throw error;
  }
}

/** Those of a selection that also meet some terms. */
export const narrowed = (selection: Selection, terms: Term[]): Selection => ({
  ...selection,
  where: [selection.where, ...terms.map(formatTerm)].filter(Boolean).join(" "),
});

export const isSearch = ({ field }: Term): boolean =>
  ["text", "command", "thought", "output", "rewrite"].includes(field);

export const asksForFlagged = ({ field, values }: Term): boolean =>
  field === "review" && values.every(({ text }) => text.toLowerCase() === "flagged");

/** Its terms that particular turns meet, in the order that they were given. */
export function termsAboutTurns(selection: Selection): Term[] {
  return termsOf(selection).filter((term) => {
    if (term.isNegated) return false;
    return asksForFlagged(term) || isSearch(term) || ["tag", "category", "risk"].includes(term.field);
  });
}

/** Whether a queue keeps only some of the turns of the trajectories that it selects. */
export const isAboutTurns = (selection: Selection): boolean => termsAboutTurns(selection).length > 0;

/**
 * The term whose turns the explorer lists: the last search, tag, category or risk, or else review state. A link adds its
 * term last, so these are the turns that it counted.
 */
export function shownTerm(selection: Selection): Term | undefined {
  return (
    termsAboutTurns(selection).findLast(({ field }) => field !== "review") ??
    termsOf(selection).findLast(({ field, isNegated }) => field === "review" && !isNegated)
  );
}

/** The text to mark in the turns that are listed. */
export function searchedText(selection: Selection): string | undefined {
  const term = shownTerm(selection);
  return term && isSearch(term) ? term.values[0]?.text : undefined;
}
