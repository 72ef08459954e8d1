// What each field of the filter language means. To add one, add a line to `FIELDS`, or to `STATES` for `is:`.
import { column, db, sql, table, type Sql } from "../../platform/db/client";
import { CATEGORY_NAMES, TAGS } from "../model/behavior";
import { holdsText, isNamedWith, searchHits } from "../search/search";
import type { Part } from "../search/searched-texts";
import { hasRisk, isHeldOut, risksOf } from "./conditions";
import {
  choiceField,
  compare,
  isComparison,
  isNamed,
  isNamedInAnyCase,
  isPattern,
  nameField,
  nearest,
  numberField,
  numberIn,
  unknownValue,
  type Expression,
  type Field,
  type Scope,
} from "./field-kinds";
import { CHECKING_NAMES, OUTCOME_NAMES, REVIEW_NAMES, RISK_FILTER_NAMES } from "./filter-names";
import { labelIn, queryError, type Term, type Value } from "./query";

const MAX_SEARCH_LENGTH = 200;
const [EXCERPT_LEAD, EXCERPT_LENGTH] = [50, 200];

const stored =
  (name: string): Expression =>
  (t) =>
    sql`${table(t)}.${column(name)}`;

/** Where a source names no model, its player's name has to do. */
export const teacherOf = (t: Sql): Sql => sql`coalesce(${t}.model, ${t}.player)`;

const STATES = {
  "held-out": { name: "Held out", matches: isHeldOut },
  excluded: { name: "Excluded", matches: (t) => sql`${table(t)}."excludedBy" IS NOT NULL` },
  duplicate: { name: "Repeats another run", matches: (t) => sql`${table(t)}."duplicateOf" IS NOT NULL` },
} satisfies Record<string, { name: string; matches: Expression }>;

const REVIEW_CONDITIONS: Record<keyof typeof REVIEW_NAMES, Expression> = {
  unwritten: (t) => sql`${table(t)}."unwrittenCount" > 0`,
  rewritten: (t) =>
    sql`${table(t)}."pendingCount" + ${table(t)}."approvedCount" + ${table(t)}."rejectedCount" + ${table(t)}."disputedCount" > 0`,
  pending: (t) => sql`${table(t)}."pendingCount" > 0`,
  flagged: (t) => sql`${table(t)}."flaggedCount" > 0`,
  approved: (t) => sql`${table(t)}."approvedCount" > 0`,
  rejected: (t) => sql`${table(t)}."rejectedCount" > 0`,
  disputed: (t) => sql`${table(t)}."disputedCount" > 0`,
  excluded: STATES.excluded.matches,
};

const CHECKING_CONDITIONS: Record<keyof typeof CHECKING_NAMES, (t: Sql) => Sql> = {
  all: (t) => sql`${t}."editCount" > 0 AND ${t}."checkedEditCount" = ${t}."editCount"`,
  "not-all": (t) => sql`${t}."checkedEditCount" < ${t}."editCount"`,
  "no-edits": (t) => sql`${t}."editCount" = 0`,
};

const hasBehavior = (t: string, name: string): Sql =>
  sql`${table(t)}."behaviorCounts" -> ${name}::text IS NOT NULL`;

const namesOf = <Key extends string>(keys: readonly Key[], name: (key: Key) => string) =>
  Object.fromEntries(keys.map((key) => [key, name(key)])) as Record<Key, string>;

/** In the order that they are suggested. */
export const FIELDS: Record<string, Field> = {
  outcome: {
    ...choiceField("outcome", "How the run ended", OUTCOME_NAMES, (t, outcome) =>
      outcome === "any"
        ? sql`${table(t)}.outcome IS NOT NULL`
        : sql`${table(t)}.outcome = ${outcome}::"Outcome"`,
    ),
    value: stored("outcome"),
  },
  model: { ...nameField("The teacher", (t) => teacherOf(table(t))), matches: byTeacher },
  collection: { about: "A collection that it is in", ids: inCollection },
  repository: nameField("Such as django/django", stored("repository"), { ignoresCase: true }),
  task: nameField("Such as django__django-11163", stored("task"), { ignoresCase: true }),
  risk: {
    ...choiceField("risk", "A risk that nobody has cleared", RISK_FILTER_NAMES, (t, risk) =>
      risk === "secret" ? sql`${table(t)}."secretCount" > 0` : hasRisk(t, sql`${risk}::text`),
    ),
    hits: ({ text }) => riskHits(text.toLowerCase()),
  },
  is: choiceField(
    "state",
    "Held out, excluded or a duplicate",
    namesOf(Object.keys(STATES) as (keyof typeof STATES)[], (state) => STATES[state].name),
    (t, state) => STATES[state].matches(t),
  ),
  has: { about: "A field that has a value", matches: hasValue },
  no: { about: "A field that has no value", matches: (t, value) => sql`NOT ${hasValue(t, value)}` },
  review: choiceField("review state", "The state of any of its turns", REVIEW_NAMES, (t, state) =>
    REVIEW_CONDITIONS[state](t),
  ),
  command: searchField("Text in a command", "command"),
  thought: searchField("Text in the original reasoning", "thought"),
  output: searchField("Text that a command returned", "output"),
  rewrite: searchField("Text in a current rewrite", "rewrite"),
  text: {
    about: "Text anywhere",
    matches: (t, value) => sql`${holdsText(t, searchText(value))} OR ${isNamedWith(t, value.text)}`,
    hits: (value, scope) => sql`${textHits(searchText(value), scope)}
      UNION ALL SELECT id, 0, NULL FROM "Trajectory" named WHERE ${isNamedWith("named", value.text)}`,
  },
  note: {
    about: "Text in its note",
    value: stored("note"),
    matches: (t, { text }) => sql`strpos(lower(${table(t)}.note), lower(${text})) > 0`,
  },
  turns: numberField("How many turns", stored("turnCount")),
  tokens: numberField("Its length in tokens", stored("tokens")),
  "failed-commands": numberField("How many commands failed", stored("failedCommands")),
  "patch-lines": numberField("Lines that its patch adds and removes", stored("patchLines")),
  cost: numberField("In US dollars", stored("cost")),
  quality: numberField("From 0 to 1", stored("quality")),
  weight: numberField("Its weight in training", stored("weight")),
  tag: {
    ...choiceField(
      "tag",
      "What a turn did",
      namesOf(TAGS, () => ""),
      hasBehavior,
    ),
    hits: ({ text }) => behaviorHits(text.toLowerCase(), sql`tags`),
  },
  checking: choiceField("kind of checking", "Whether its edits were checked", CHECKING_NAMES, (t, checking) =>
    CHECKING_CONDITIONS[checking](table(t)),
  ),
  "exit-status": nameField("What the scaffold recorded", stored("exitStatus")),
  format: nameField("The format of its source", stored("format")),
  category: {
    ...choiceField("category", "A diagnostic category", CATEGORY_NAMES, hasBehavior),
    hits: ({ text }) => behaviorHits(text.toUpperCase(), sql`categories`),
  },
  arena: nameField("A CodeClash arena", stored("arena"), { ignoresCase: true }),
  round: numberField("A CodeClash round", stored("round")),
  id: nameField("A trajectory’s id", stored("id")),
  "held-out": {
    about: "A held-out list that names its task",
    matches: (t, { text }) =>
      sql`lower(${table(t)}.task) IN (SELECT task FROM "HeldOutTask" WHERE list = ${text})`,
  },
  ticked: {
    about: "Rows that were ticked, as a link names them",
    ids: ({ text }) => sql`SELECT unnest("trajectoryIds") FROM "TickedRows" WHERE id = ${text}`,
  },
  step: { about: "What a step of a collection’s funnel counted", ids: inStep },
};

/** Of the labels that any trajectory has. */
export async function labelNames(): Promise<string[]> {
  const rows = await db().$queryRaw<{ name: string }[]>`
    SELECT jsonb_object_keys(labels) AS name FROM "Trajectory" WHERE labels <> '{}' GROUP BY 1 ORDER BY 1`;
  return rows.map(({ name }) => name);
}

const labelText = (t: string, name: string): Sql => sql`(${table(t)}.labels ->> ${name}::text)`;

/** Null unless the label is a number. */
export const labelNumber = (t: string, name: string): Sql =>
  sql`(CASE WHEN jsonb_typeof(${table(t)}.labels -> ${name}::text) = 'number' THEN ${labelText(t, name)}::float END)`;

function labelField(name: string): Field {
  return {
    ...nameField("A label", (t) => labelText(t, name), { ignoresCase: true }),
    matches: (t, value) => {
      if (isComparison(value)) return compare(labelNumber(t, name), value);
      const isSameText = isNamedInAnyCase(labelText(t, name), value);
      const isNumber = !value.isLiteral && numberIn(value.text) !== undefined;
      return isNumber ? sql`${isSameText} OR ${compare(labelNumber(t, name), value)}` : isSameText;
    },
  };
}

export function findField(name: string): Field | undefined {
  const label = labelIn(name);
  if (label) return labelField(label);
  return Object.hasOwn(FIELDS, name) ? FIELDS[name] : undefined;
}

const OTHER_NAMES = new Map([
  ["teacher", "model"],
  ["search", "text"],
  ["patch", "patch-lines"],
]);

export function fieldOf(term: Term): Field {
  const field = findField(term.field);
  if (field) return field;
  if (/^labels?\b/.test(term.field)) throw queryError(term.span, "Name a label like label.difficulty:hard.");
  const start = (term.span?.start ?? 0) + Number(term.isNegated);
  const meant = OTHER_NAMES.get(term.field) ?? nearest(term.field, Object.keys(FIELDS));
  const advice = meant ? "" : " To search for text that has a colon, put it in quotes.";
  throw queryError(
    { start, end: start + term.field.length },
    `There is no field "${term.field}".${advice}`,
    meant,
  );
}

/** The fields that `has:` takes, besides each label. */
export const optionalFields = (): string[] => [
  ...Object.keys(FIELDS).filter((name) => FIELDS[name]?.value),
  "risk",
  "label",
];

function hasValue(t: string, value: Value): Sql {
  const name = value.text.toLowerCase();
  if (name === "label") return sql`(${table(t)}.labels <> '{}')`;
  if (name === "risk") return sql`(${table(t)}."secretCount" > 0 OR cardinality(${risksOf(t)}) > 0)`;
  const expression = findField(name)?.value;
  if (!expression) throw unknownValue("field", value, optionalFields());
  return sql`(${expression(t)} IS NOT NULL)`;
}

function searchText({ text, span }: Value): string {
  if (text.length <= MAX_SEARCH_LENGTH) return text;
  throw queryError(span, `Search for at most ${MAX_SEARCH_LENGTH} characters.`);
}

function searchField(about: string, part: Part): Field {
  return {
    about,
    matches: (t, value) => holdsText(t, searchText(value), part),
    hits: (value, scope) => textHits(searchText(value), scope, part),
  };
}

function textHits(text: string, scope: Scope, part?: Part): Sql {
  return sql`
    SELECT id, turn, CASE WHEN at > ${EXCERPT_LEAD} + 1 THEN '…' ELSE '' END
      || substr(text, greatest(1, at - ${EXCERPT_LEAD}), ${EXCERPT_LENGTH}) AS excerpt
    FROM (${searchHits(text, scope, part)}) hit`;
}

function behaviorHits(name: string, list: Sql): Sql {
  return sql`
    SELECT "trajectoryId" AS id, "turnIndex" AS turn, evidence[array_position(risks, ${name})] AS excerpt
    FROM "TurnBehavior", unnest(array_positions(${list}, ${name})) occurrence WHERE ${name} = ANY(${list})`;
}

function riskHits(risk: string): Sql {
  if (risk === "secret")
    return sql`SELECT id, 0 AS turn, NULL::text AS excerpt FROM "Trajectory" WHERE "secretCount" > 0`;
  return sql`SELECT hit.* FROM (${behaviorHits(risk, sql`risks`)}) hit
    JOIN "Trajectory" risky USING (id) WHERE ${hasRisk("risky", sql`${risk}::text`)}`;
}

// Not a join: Postgres never analyses a table as small as "Collection", and would expect a few trajectories in each.
function inCollection({ text }: Value): Sql {
  return sql`SELECT "trajectoryId" FROM "CollectionTrajectory"
    WHERE "collectionId" = (SELECT id FROM "Collection" WHERE name = ${text})`;
}

function inStep({ text }: Value): Sql {
  return sql`SELECT unnest("trajectoryIds") FROM "FunnelStep" WHERE id::text = ${text}`;
}

/**
 * Gateways put their own prefixes before a model's name, so the last segment alone also matches, unless a model in the
 * collection has exactly that name.
 */
function byTeacher(t: string, model: Value, scope: Scope): Sql {
  const teacher = teacherOf(table(t));
  const [isWhole, isLast] = [isNamed(teacher, model), isNamed(sql`split_part(${teacher}, '/', -1)`, model)];
  if (isPattern(model)) return sql`${isWhole} OR ${isLast}`;
  return sql`${isWhole} OR ${isLast} AND NOT EXISTS (
    SELECT FROM "Trajectory" exact WHERE ${isNamed(teacherOf(table("exact")), model)} AND ${scope("exact")})`;
}
