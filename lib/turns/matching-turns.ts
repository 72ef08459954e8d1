// The turns that the explorer lists under each trajectory.
import { db, sql, type Sql } from "../platform/db/client";
import { formatTerm, type Term } from "../trajectory/selection/query";
import { isSearch, shownTerm, type Selection } from "../trajectory/selection/selection";
import { hitsOf, isSelected } from "../trajectory/selection/selection-sql";
import { isFlagged } from "./conditions";
import { countTurns } from "./count-turns";

export interface Match {
  /** In order. 0 is the task. */
  turns: number[];
  /** The words around the first hit, or the evidence of a risk. */
  excerpt: string | null;
}

export interface MatchCount {
  term: string;
  turns: number;
  /** One turn can have a tag or a category several times. */
  times: number;
}

export async function matchingTurns(selection: Selection, ids: string[]): Promise<Record<string, Match>> {
  const term = shownTerm(selection);
  if (!term) return {};
  const rows = await db().$queryRaw<(Match & { id: string })[]>`
    SELECT id, array_agg(DISTINCT turn) AS turns, (array_agg(excerpt ORDER BY turn))[1] AS excerpt
    FROM (${turnsMeeting(term)}) hits WHERE id = ANY(${ids}::text[]) GROUP BY id`;
  return Object.fromEntries(rows.map(({ id, ...match }) => [id, match]));
}

/** Over all pages. Undefined for a search, which would have to read the text of every hit. */
export async function countMatchingTurns(selection: Selection): Promise<MatchCount | undefined> {
  const term = shownTerm(selection);
  if (!term || isSearch(term)) return undefined;
  const counts = await (term.field === "review" ? countInStates : countHits)(term, selection);
  return counts.turns > 0 ? { term: formatTerm(term), ...counts } : undefined;
}

type Counts = Omit<MatchCount, "term">;

async function countInStates({ values }: Term, selection: Selection): Promise<Counts> {
  const totals = await countTurns(selection);
  const isAsked = (...states: string[]): boolean =>
    values.some(({ text }) => states.includes(text.toLowerCase()));
  const judged = (["approved", "rejected", "disputed"] as const).filter((state) =>
    isAsked(state, "rewritten"),
  );
  const turns =
    (isAsked("unwritten") ? totals.unwritten : 0) +
    // The flagged are among the pending.
    (isAsked("pending", "rewritten") ? totals.pending : isAsked("flagged") ? totals.flagged : 0) +
    judged.reduce((sum, state) => sum + totals[state], 0);
  return { turns, times: turns };
}

async function countHits(term: Term, selection: Selection): Promise<Counts> {
  const [counts] = await db().$queryRaw<[Counts]>`
    SELECT count(*)::int AS turns, coalesce(sum(times), 0)::int AS times FROM (
      SELECT count(*) AS times FROM (${turnsMeeting(term)}) hits JOIN "Trajectory" t USING (id)
      WHERE ${isSelected("t", selection)} GROUP BY id, turn) matching`;
  return counts;
}

function turnsMeeting(term: Term): Sql {
  const hits = hitsOf(term);
  // A hit on a whole trajectory, such as on its name, has no place to show.
  if (hits) return sql`SELECT * FROM (${hits}) hit WHERE turn > 0 OR excerpt IS NOT NULL`;
  // As in the counters of a trajectory, the turns of an excluded one have no review state.
  return sql`
    SELECT s."trajectoryId" AS id, s."turnIndex" AS turn, NULL::text AS excerpt
    FROM "TurnState" s JOIN "Trajectory" reviewed ON reviewed.id = s."trajectoryId" AND reviewed."excludedBy" IS NULL
    WHERE ${term.values.map(({ text }) => text.toLowerCase())}::text[] && ARRAY[
      s.status::text,
      CASE WHEN s.status NOT IN ('idle', 'unwritten') THEN 'rewritten' END,
      CASE WHEN s.status = 'pending' AND ${isFlagged("s")} THEN 'flagged' END]`;
}
