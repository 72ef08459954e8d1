// The kinds of field that the filter language has. Each turns a typed value into SQL.
import { distance } from "fastest-levenshtein";
import { sql, type Sql } from "../../platform/db/client";
import { formatValue, queryError, type QueryError, type Value } from "./query";

/** SQL about a `Trajectory`, given its alias. */
export type Expression = (trajectory: string) => Sql;

/** A condition that the rest of the selection, such as its collections, puts on a trajectory. */
export type Scope = Expression;

export type Field = {
  /** A few words, for suggestions. */
  about: string;
  /** Null where a trajectory has none. It gives the field `has:`. */
  value?: Expression;
  /** All the values that it takes, each with its name on a page. */
  choices?: Record<string, string>;
  /** Its values are names that are stored, so one that no trajectory has gets a hint. */
  isNamed?: boolean;
  ignoresCase?: boolean;
  isNumeric?: boolean;
  /**
   * Where in each trajectory a value is: rows of `id`, `turn` and `excerpt`. Turn 0 stands for the whole. Trajectories
   * outside `scope` may be left out.
   */
  hits?: (value: Value, scope: Scope) => Sql;
} & (
  | { matches: (trajectory: string, value: Value, scope: Scope) => Sql }
  // For a value that an index finds: a query for the ids of the trajectories that match.
  | { ids: (value: Value) => Sql }
);

/** The known word that was probably meant. */
export function nearest(word: string, known: string[]): string | undefined {
  const typed = word.toLowerCase();
  const ranked = known.map((name) => {
    const lower = name.toLowerCase();
    const edits = Math.min(distance(typed, lower), distance(typed, lower.split("/").at(-1) ?? lower));
    const isNear = edits <= Math.max(2, typed.length / 4) && edits < typed.length;
    return { name, rank: isNear ? edits : lower.includes(typed) ? 100 + edits : Infinity };
  });
  return ranked.filter(({ rank }) => rank < Infinity).sort((a, b) => a.rank - b.rank)[0]?.name;
}

export function unknownValue(kind: string, { text, span }: Value, known: string[]): QueryError {
  const meant = nearest(text, known);
  const choices = meant || known.length === 0 ? "" : ` Choose from: ${known.slice(0, 20).join(", ")}.`;
  const fix = meant && formatValue({ text: meant, isLiteral: true });
  return queryError(span, `There is no ${kind} "${text}".${choices}`, fix);
}

export function choiceField<Choice extends string>(
  kind: string,
  about: string,
  choices: Record<Choice, string>,
  matches: (trajectory: string, choice: Choice) => Sql,
): Field {
  const known = Object.keys(choices) as Choice[];
  return {
    about,
    choices,
    matches: (trajectory, value) => {
      const choice = known.find((one) => one.toLowerCase() === value.text.toLowerCase());
      if (choice === undefined) throw unknownValue(kind, value, known);
      return matches(trajectory, choice);
    },
  };
}

export const isPattern = ({ text, isLiteral }: Value): boolean => !isLiteral && text.includes("*");

/** A pattern ignores case, and its `*` stands for any text. */
export function isNamed(name: Sql, value: Value): Sql {
  if (!isPattern(value)) return sql`${name} = ${value.text}`;
  return sql`${name} ILIKE ${value.text.replace(/[\\%_]/g, "\\$&").replace(/\*+/g, "%")}`;
}

export const isNamedInAnyCase = (name: Sql, value: Value): Sql =>
  isPattern(value) ? isNamed(name, value) : sql`lower(${name}) = lower(${value.text})`;

export function nameField(about: string, value: Expression, { ignoresCase = false } = {}): Field {
  return {
    about,
    value,
    isNamed: true,
    ignoresCase,
    matches: (trajectory, typed) => (ignoresCase ? isNamedInAnyCase : isNamed)(value(trajectory), typed),
  };
}

export function numberField(about: string, value: Expression): Field {
  return { about, value, isNumeric: true, matches: (trajectory, typed) => compare(value(trajectory), typed) };
}

const OPERATORS = { "<": sql`<`, "<=": sql`<=`, "=": sql`=`, ">=": sql`>=`, ">": sql`>` };
type Operator = keyof typeof OPERATORS;

const MULTIPLES: Partial<Record<string, number>> = { k: 1e3, m: 1e6 };

/** Such as 12, -0.5 or 32k. */
export function numberIn(text: string): number | undefined {
  const [, digits, suffix = ""] =
    /^(-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)([km]?)$/.exec(text.toLowerCase()) ?? [];
  const number = Number(digits) * (MULTIPLES[suffix] ?? 1);
  return Number.isFinite(number) ? number : undefined;
}

export const isComparison = ({ text, isLiteral }: Value): boolean => !isLiteral && /^[<>≤≥=]|\.\./.test(text);

/** A number, a comparison such as `<=50`, or a range such as `10..50`, which includes its ends. */
export function compare(number: Sql, { text, span }: Value): Sql {
  const bound = (operator: Operator, digits: string): Sql => {
    const limit = numberIn(digits);
    if (limit === undefined)
      throw queryError(span, `"${text}" is not a number. Write it like 50, <=50, >32k or 10..50.`);
    return sql`${number} ${OPERATORS[operator]} ${limit}::float`;
  };
  const [, from, to] = /^(.*?)\.\.(.*)$/.exec(text) ?? [];
  if (from === undefined || to === undefined) {
    const plain = text.replace("≤", "<=").replace("≥", ">=");
    const operator = /^([<>]=?|=)/.exec(plain)?.[0] ?? "";
    return bound((operator || "=") as Operator, plain.slice(operator.length));
  }
  if (/^\*?$/.test(from)) return bound("<=", to);
  if (/^\*?$/.test(to)) return bound(">=", from);
  if (Number(numberIn(from)) > Number(numberIn(to)))
    throw queryError(span, "A range goes from low to high.", `${to}..${from}`);
  return sql`${bound(">=", from)} AND ${bound("<=", to)}`;
}
