import { db, noSql, sql, type Sql } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import type { Titles } from "./model/titles";
import type { SORT_KEYS, SortKey, TrajectoryRow } from "./model/trajectory-row";
import { SEARCHED_COLUMNS } from "./search/search";
import { isSearch, termsOf, type Selection } from "./selection/selection";
import { isHeldOut, risksOf } from "./selection/conditions";
import { labelIn } from "./selection/query";
import { isSelected, meetsAll } from "./selection/selection-sql";

// None is null, so that a key and the import position order rows completely.
const SORT_EXPRESSIONS: Record<(typeof SORT_KEYS)[number], Sql> = {
  imported: sql`t.position`,
  name: sql`lower(t.title)`,
  model: sql`coalesce(t.model, '')`,
  format: sql`t.format`,
  tournament: sql`coalesce((SELECT name FROM "Tournament" WHERE id = t."tournamentId"), '')`,
  arena: sql`lower(coalesce(t.arena, ''))`,
  quality: sql`t.quality`,
  weight: sql`t.weight`,
  risks: sql`cardinality(${risksOf("t")}) + sign(t."secretCount")`,
  round: sql`coalesce(t.round, -1)`,
  outcome: sql`coalesce(t.outcome::text, '')`,
  exitStatus: sql`coalesce(t."exitStatus", '')`,
  turns: sql`t."turnCount"`,
  cost: sql`coalesce(t.cost, -1)`,
  pending: sql`t."pendingCount"`,
  task: sql`lower(coalesce(t.task, ''))`,
  repository: sql`lower(coalesce(t.repository, ''))`,
  tokens: sql`coalesce(t.tokens, -1)`,
  failedCommands: sql`coalesce(t."failedCommands", -1)`,
  patchLines: sql`coalesce(t."patchLines", -1)`,
  note: sql`lower(coalesce(t.note, ''))`,
};

function sortExpression(sort: SortKey): Sql {
  const label = labelIn(sort);
  if (label === undefined) return SORT_EXPRESSIONS[sort as keyof typeof SORT_EXPRESSIONS];
  // As JSON, numbers sort by size and text by letter.
  return sql`coalesce(t.labels -> ${label}::text, 'null')`;
}

const ROWS = sql`
  SELECT t.id, t.name, t.title, t.headline, t.source, t.format, t.model, t."turnCount" AS turns, t.cost, t."stepLimit", t."exitStatus",
    t.outcome, t."invalidSubmission", t."tournamentId", n.name AS tournament, t.arena, t.player, t.round,
    t."secretCount" AS secrets, t."lacksOriginal", t.quality, t.weight, t.profile, ${risksOf("t")} AS risks,
    t."unwrittenCount" AS unwritten, t."pendingCount" AS pending, t."approvedCount" AS approved,
    t."rejectedCount" AS rejected, t."disputedCount" AS disputed, t."flaggedCount" AS flagged, t."bulkCount" AS bulk,
    t.task, t.repository, t.tokens, t."failedCommands", t."patchLines", t.labels, t.note, t."duplicateOf",
    t."excludedBy", t."exclusionNote", ${isHeldOut("t")} AS "heldOut", t."heldOut" AS "heldOutByHand",
    coalesce(n."heldOut", false) AS "tournamentHeldOut"
  FROM "Trajectory" t LEFT JOIN "Tournament" n ON n.id = t."tournamentId"`;

/**
 * So few are looked up in the index one by one, and a common word fills a page from them. For the rest, the planner
 * first reads a stripe of every trajectory, which is 80 MB at a million turns.
 */
export const SEARCHED_FIRST = 500;

export interface Order {
  sort?: SortKey;
  descending?: boolean;
}

export interface PageRequest extends Order {
  size: number;
  /** The id of the row that the page follows, or precedes. */
  after?: string;
  before?: string;
}

export interface TrajectoryPage {
  rows: TrajectoryRow[];
  hasPrevious: boolean;
  hasNext: boolean;
}

/** Pages by key, so that a deep page costs no more than the first. */
export async function listTrajectories(selection: Selection, page: PageRequest): Promise<TrajectoryPage> {
  const { size, sort = "imported", descending = false, after, before } = page;
  const key = sortExpression(sort);
  const anchor = before ?? after;
  const backwards = before !== undefined;
  const [beyond, direction] = descending === backwards ? [sql`>`, sql`ASC`] : [sql`<`, sql`DESC`];
  const pastAnchor = anchor
    ? sql`AND (${key}, t.position) ${beyond} (SELECT ${key}, t.position FROM "Trajectory" t WHERE t.id = ${anchor})`
    : noSql;
  const order = sql`ORDER BY ${key} ${direction}, t.position ${direction}`;
  const terms = termsOf(selection);
  const [searches, others] = [terms.filter(isSearch), terms.filter((term) => !isSearch(term))];
  const passesFilters = sql`${isSelected("t", selection, others)} ${pastAnchor}`;
  // A subquery has the rows sorted before they are searched, so that the search stops once the page is full.
  const foundIn = (range: Sql): Sql => sql`
    SELECT position FROM (SELECT ${SEARCHED_COLUMNS} FROM "Trajectory" t WHERE ${passesFilters} ${order} ${range}) t
    WHERE ${meetsAll("t", searches)}`;
  const isListed =
    searches.length === 0
      ? passesFilters
      : sql`t.position = ANY(ARRAY(
          ${foundIn(sql`LIMIT ${SEARCHED_FIRST}`)} UNION ALL ${foundIn(sql`OFFSET ${SEARCHED_FIRST}`)} LIMIT ${size + 1}))`;
  const found = await db().$queryRaw<TrajectoryRow[]>`${ROWS} WHERE ${isListed} ${order} LIMIT ${size + 1}`;
  const rows = found.slice(0, size);
  const hasMore = found.length > size;
  if (backwards) return { rows: rows.reverse(), hasPrevious: hasMore, hasNext: true };
  return { rows, hasPrevious: after !== undefined, hasNext: hasMore };
}

export async function* allTrajectories(
  selection: Selection,
  order: Order = {},
): AsyncGenerator<TrajectoryRow> {
  for (let after: string | undefined; ;) {
    const { rows, hasNext } = await listTrajectories(selection, { size: 1000, ...order, after });
    yield* rows;
    if (!hasNext) return;
    after = rows.at(-1)?.id;
  }
}

export async function getTrajectory(id: string): Promise<TrajectoryRow> {
  const [row] = await db().$queryRaw<TrajectoryRow[]>`${ROWS} WHERE t.id = ${id}`;
  if (!row) throw noSuchTrajectory(id);
  return row;
}

export function noSuchTrajectory(id: string): FilmroomError {
  return new FilmroomError("not-found", `There is no trajectory "${id}".`);
}

/** By id. A trajectory that has been deleted has none. */
export async function loadTitles(ids: string[]): Promise<Titles> {
  const rows = await db().trajectory.findMany({
    where: { id: { in: ids } },
    select: { id: true, title: true },
  });
  return Object.fromEntries(rows.map(({ id, title }) => [id, title]));
}
