import { db, noSql, sql } from "../platform/db/client";
import { COLLECTIONS } from "../trajectory/selection/facets";
import { fieldOf } from "../trajectory/selection/fields";
import { termFor, type Term } from "../trajectory/selection/query";
import type { Selection } from "../trajectory/selection/selection";
import { isSelected } from "../trajectory/selection/selection-sql";
import { applicable, buildFigures, type Figure, type Measured } from "./report-figures";

/** Each label is one too, as `label.NAME`. */
export const GROUPINGS = ["teacher", "collection", "outcome", "repository"] as const;
export type Grouping = (typeof GROUPINGS)[number] | `label.${string}`;

// More than this do not fit side by side.
const MAX_GROUPS = 6;

interface BehaviorReport {
  /** The largest, then one for all others, and one for the trajectories with no value. `terms` narrow the selection to a group. */
  groups: { name: string; terms: Term[]; isMixed?: boolean; trajectories: number; commands: number }[];
  figures: Figure[];
}

export async function reportBehavior(selection: Selection, by: Grouping): Promise<BehaviorReport> {
  const field = by === "teacher" ? "model" : by;
  const { value, ignoresCase } = fieldOf(termFor(field));
  const [stored, joins] = value ? [value("t"), noSql] : [sql`c.name`, COLLECTIONS];
  const inChosenCollection =
    by === "collection" && selection.collection ? sql`c.name = ${selection.collection}` : sql`true`;
  const runs = await db().$queryRaw<Measured[]>`
    SELECT t.position, ${ignoresCase ? sql`lower(${stored})` : stored}::text AS "group", t.round, t.outcome,
      t.quality, t."commandCount", t."editCount", t."checkedEditCount", t.labels,
      t."behaviorCounts" - t."clearedRisks" AS "behaviorCounts"
    FROM "Trajectory" t ${joins} WHERE ${isSelected("t", selection)} AND ${inChosenCollection} ORDER BY "group"`;

  const byName = new Map<string, Measured[]>();
  for (const run of runs) {
    if (!run.group) continue;
    const own = byName.get(run.group) ?? [];
    byName.set(run.group, own);
    own.push(run);
  }
  const largest = [...byName].sort(([, a], [, b]) => b.length - a.length).slice(0, MAX_GROUPS);
  const notLargest = { ...termFor(field, ...largest.map(([name]) => name)), isNegated: true };
  // A trajectory can be in several collections, and is counted among the others once, if it is in none of the largest.
  const shown = new Set(largest.flatMap(([, own]) => own.map(({ position }) => position)));
  const rest = [...new Map(runs.map((run) => [run.position, run])).values()].filter(
    ({ position }) => !shown.has(position),
  );
  const groups = [
    ...largest.map(([name, own]) => ({ name, terms: [termFor(field, name)], own })),
    {
      name: "All others",
      terms: [...(largest.length > 0 ? [notLargest] : []), ...(value ? [termFor("has", field)] : [])],
      own: rest.filter(({ group }) => group !== null),
      isMixed: true,
    },
    { name: "Not recorded", terms: [termFor("no", field)], own: rest.filter(({ group }) => group === null) },
  ].filter(({ own }) => own.length > 0);
  return {
    groups: groups.map(({ own, ...group }) => ({
      ...group,
      trajectories: own.length,
      commands: own.reduce((sum, run) => sum + run.commandCount, 0),
    })),
    figures: applicable(buildFigures(groups.map(({ own }) => own))),
  };
}
