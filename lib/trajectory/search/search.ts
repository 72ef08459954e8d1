// A search as SQL. The index only spares reading: a trajectory that has no entry is read whole, with the same result.
import { joinSql, noSql, sql, table, type Sql } from "../../platform/db/client";
import { mayHave } from "./bloom-filter";
import { addAroundWord, addPunctuation, type FragmentSink } from "./fragments";
import { listing, stripeOfFragment, stripeOfWord } from "./search-entry";
import { isIndexed } from "./search-index";
import { asSearched, textsAt, type Part } from "./searched-texts";
import { eachWord, listedWord, MAX_WORD_LENGTH, searchPattern } from "./words";

// More would cost more than the reading that they spare.
const MAX_CLUES = { words: 2, fragments: 4, inTurn: 8 };

/** The columns of a `Trajectory` that the conditions here read. */
export const SEARCHED_COLUMNS = sql`id, position, "turnCount", name, title, source`;

/** Whether a trajectory holds the text. It is decided row by row, so a query with a limit reads no more than it needs. */
export function holdsText(trajectory: string, text: string, part?: Part): Sql {
  const t = table(trajectory);
  const isRead = sql`EXISTS (${hitsIn(t, text, part)} OFFSET 0)`;
  if (!isOneWord(text)) return sql`CASE WHEN ${mayHold(t, text, part)} THEN ${isRead} ELSE false END`;
  return sql`CASE WHEN ${isIndexed(t)} THEN ${hasClues(t, text, part)} ELSE ${isRead} END`;
}

/** Rows of `id`, `turn`, `text` and about where it is `at`, from the trajectories that are `among` a condition on their alias. */
export function searchHits(text: string, among: (trajectory: string) => Sql, part?: Part): Sql {
  const t = table("searched");
  const at = sql`regexp_instr(text, ${searchPattern(asSearched(text))})`;
  return sql`
    SELECT ${t}.id, hit.*
    FROM "Trajectory" ${t}, LATERAL (SELECT turn, text, ${at} AS at FROM (${hitsIn(t, text, part)}) found OFFSET 0) hit
    WHERE ${among("searched")} AND ${mayHold(t, text, part)}`;
}

/** Whether its id, name or source holds the text. */
export function isNamedWith(trajectory: string, text: string): Sql {
  const t = table(trajectory);
  return sql`strpos(lower(${t}.id || ' ' || ${t}.name || ' ' || ${t}.title || ' ' || ${t}.source), lower(${text})) > 0`;
}

/** Whether the lists of words decide it. */
const isOneWord = (text: string): boolean => text.length <= MAX_WORD_LENGTH && /^[A-Za-z0-9]+$/.test(text);

/** What a text has if it holds the search. The longest come first, as they are likely to be the rarest. */
function cluesOf(search: string): { words: string[]; fragments: number[] } {
  const words: string[] = [];
  const fragments: { fragment: number; length: number }[] = [];
  const sink: FragmentSink = { add: (fragment, length) => fragments.push({ fragment, length }) };
  // No inner starts, since the search matches text in any case.
  eachWord(search, false, (start, end) => {
    words.push(listedWord(search, start, end));
    addAroundWord(search, start, sink);
  });
  addPunctuation(search, sink);
  const longestFirst = (a: { length: number }, b: { length: number }): number => b.length - a.length;
  return {
    words: words.sort(longestFirst),
    fragments: [...new Set(fragments.sort(longestFirst).map(({ fragment }) => fragment))],
  };
}

const mayHold = (t: Sql, text: string, part?: Part): Sql =>
  sql`CASE WHEN ${isIndexed(t)} THEN ${hasClues(t, text, part)} ELSE true END`;

function hasClues(t: Sql, text: string, part?: Part): Sql {
  const { words, fragments } = cluesOf(asSearched(text));
  const tests = [
    ...fragments
      .slice(0, isOneWord(text) ? 0 : MAX_CLUES.fragments)
      .map((one) => sql`stripe = ${stripeOfFragment(one)} AND ${mayHave(sql`filter`, [one])}`),
    ...words
      .slice(0, MAX_CLUES.words)
      .map(
        (word) =>
          sql`stripe = ${stripeOfWord(word)} AND position(${Buffer.from(listing(word, part))}::bytea IN words) > 0`,
      ),
  ];
  // The planner may read the first test's stripe for all trajectories at once. OFFSET has the others looked up one by one.
  const found = tests.map(
    (test, index) =>
      sql`EXISTS (SELECT FROM "SearchStripe" WHERE position = ${t}.position AND ${test} ${index > 0 ? sql`OFFSET 0` : noSql})`,
  );
  return joinSql([sql`true`, ...found], " AND ");
}

/** Rows of `turn` and `text`, from the turns whose filters pass. */
function hitsIn(t: Sql, text: string, part?: Part): Sql {
  const search = asSearched(text);
  const fragments = cluesOf(search).fragments.slice(0, MAX_CLUES.inTurn);
  return sql`
    SELECT found.turn, found.text FROM (
      SELECT number::int - 1 AS index FROM unnest(coalesce(
        (SELECT "turnFilters" FROM "SearchEntry" WHERE position = ${t}.position),
        array_fill('\\xff'::bytea, ARRAY[${t}."turnCount" + 1]))) WITH ORDINALITY turns (filter, number)
      WHERE ${mayHave(sql`filter`, fragments)}
    ) candidate, LATERAL (${textsAt(t, sql`candidate.index`, part)}) found
    WHERE found.text ~ ${searchPattern(search)}`;
}
