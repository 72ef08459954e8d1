import { db, joinSql, noSql, sql, type Sql } from "../../platform/db/client";
import { isReadableId } from "../../trajectory/model/titles";
import { isHeldOut } from "../../trajectory/selection/conditions";
import { teacherOf } from "../../trajectory/selection/fields";
import { searchOnce } from "../../trajectory/selection/search-once";
import type { Selection } from "../../trajectory/selection/selection";
import { isSelected } from "../../trajectory/selection/selection-sql";
import { CUTS, isDescending, type Cut, type TaskRow, type TaskSort, type TaskView } from "./task-row";

export interface TaskPageRequest extends TaskView {
  /** Without it, all. */
  size?: number;
  /** The `id` of the row that the page follows, or precedes. */
  after?: number;
  before?: number;
}

export interface TaskPage {
  /** `id` is only for paging. */
  rows: (TaskRow & { id: number })[];
  counts: Record<Cut | "all", number>;
  hasPrevious: boolean;
  hasNext: boolean;
  /** The row that the page should follow or precede is no longer among the selection's tasks. */
  isAnchorGone: boolean;
}

interface FoundTask {
  id: number;
  task: string;
  hasOneSpelling: boolean;
}

const RESOLVED = sql`count(*) FILTER (WHERE t.outcome = 'resolved')`;
const UNRESOLVED = sql`count(*) FILTER (WHERE t.outcome = 'unresolved')`;

const CUT_CONDITIONS: Record<Cut, Sql> = {
  mixed: sql`resolved > 0 AND unresolved > 0`,
  "never-resolved": sql`resolved = 0 AND unresolved > 0`,
  "always-resolved": sql`resolved > 0 AND unresolved = 0`,
  "no-outcome": sql`resolved = 0 AND unresolved = 0`,
};

/** None is null. Tasks with no outcome come last in either direction. */
function sortKey(sort: TaskSort, descending: boolean): Sql {
  return {
    runs: sql`count(*)`,
    resolved: sql`coalesce(${RESOLVED}::float / nullif(${RESOLVED} + ${UNRESOLVED}, 0), ${descending ? -1 : 2}::float)`,
    turns: sql`avg(t."turnCount"::float)`,
    task: sql`lower(min(t.title))`,
    repository: sql`lower(coalesce(min(t.repository), ''))`,
  }[sort];
}

/** A duplicate would count one run twice, and a game's rounds are listed with their tournament. */
const isAttempt = (selection: Selection): Sql =>
  sql`t.task IS NOT NULL AND t."duplicateOf" IS NULL AND t.round IS NULL AND ${isSelected("t", selection)}`;

/** The tasks of the selected runs. Every count is of those runs alone. Ids that differ only in case are one task. */
export async function listTasks(selection: Selection, request: TaskPageRequest): Promise<TaskPage> {
  const { show, sort, size, after, before } = request;
  const attempts = isAttempt(await searchOnce(selection));
  const [anchor, backwards, descending] = [before ?? after, before !== undefined, isDescending(request)];
  const [beyond, direction] = descending === backwards ? [sql`>`, sql`ASC`] : [sql`<`, sql`DESC`];
  // Ties are in import order, whichever way the key runs.
  const tie = descending ? sql`-id` : sql`id`;
  const pastAnchor =
    anchor === undefined
      ? noSql
      : sql`AND (key, ${tie}) ${beyond} (SELECT key, ${tie} FROM tasks WHERE id = ${anchor})`;
  const counters = CUTS.map((cut) => sql`${cut}::text, count(*) FILTER (WHERE ${CUT_CONDITIONS[cut]})`);
  const [{ found, counts, hasAnchor }] = await db().$queryRaw<
    [{ found: FoundTask[]; counts: TaskPage["counts"]; hasAnchor: boolean }]
  >`
    WITH tasks AS MATERIALIZED (
      SELECT min(t.position) AS id, min(t.task) AS task, min(t.task) = max(t.task) AS "hasOneSpelling",
        ${sortKey(sort, descending)} AS key,
        ${RESOLVED} AS resolved, ${UNRESOLVED} AS unresolved
      FROM "Trajectory" t WHERE ${attempts} GROUP BY lower(t.task))
    SELECT json_build_object('all', count(*), ${joinSql(counters)}) AS counts,
      count(*) FILTER (WHERE id = ${anchor ?? null}::int) > 0 AS "hasAnchor",
      to_json(array(
        SELECT page FROM (
          SELECT id, task, "hasOneSpelling" FROM tasks WHERE ${show ? CUT_CONDITIONS[show] : sql`true`} ${pastAnchor}
          ORDER BY key ${direction}, ${tie} ${direction} LIMIT ${size === undefined ? null : size + 1}::int) page)) AS found
    FROM tasks`;

  const page = found.slice(0, size);
  const hasMore = found.length > page.length;
  const details = await describeTasks(page, attempts);
  const rows = (backwards ? page.reverse() : page).flatMap(({ id, task }) => {
    const row = details.get(task);
    return row ? { id, ...row } : [];
  });
  return {
    rows,
    counts,
    hasPrevious: backwards ? hasMore : after !== undefined,
    hasNext: backwards || hasMore,
    isAnchorGone: anchor !== undefined && !hasAnchor,
  };
}

async function describeTasks(tasks: FoundTask[], attempts: Sql): Promise<Map<string, TaskRow>> {
  const names = tasks.map(({ task }) => task);
  // Only an exact id can use the index.
  const isListed = tasks.every(({ hasOneSpelling }) => hasOneSpelling)
    ? sql`t.task = ANY(${names}::text[])`
    : sql`lower(t.task) IN (SELECT lower(unnest(${names}::text[])))`;
  const rows = await db().$queryRaw<TaskRow[]>`
    SELECT min(task) AS task, min(title) AS title, min(headline) AS headline, min(repository) AS repository,
      sum(runs)::int AS runs, sum(resolved)::int AS resolved, sum(unresolved)::int AS unresolved,
      round(sum(turns) / sum(runs), 1)::float AS "meanTurns", bool_and("heldOut") AS "heldOut",
      json_agg(json_build_object('model', model, 'runs', runs, 'resolved', resolved, 'unresolved', unresolved)
        ORDER BY resolved + unresolved DESC, runs DESC, model) AS models
    FROM (
      SELECT lower(t.task) AS name, ${teacherOf(sql`t`)} AS model, min(t.task) AS task, min(t.title) AS title,
        min(t.headline) AS headline, min(t.repository) AS repository, count(*) AS runs, ${RESOLVED} AS resolved,
        ${UNRESOLVED} AS unresolved, sum(t."turnCount") AS turns, bool_and(${isHeldOut("t")}) AS "heldOut"
      FROM "Trajectory" t WHERE ${isListed} AND ${attempts} GROUP BY 1, 2) "byModel"
    GROUP BY name`;
  return new Map(
    rows.map((row) => [row.task, { ...row, title: isReadableId(row.task) ? row.task : row.title }]),
  );
}
