import { db, sql } from "../platform/db/client";
import { shareOf, type Share } from "../stats/binomial";
import type { Selection } from "../trajectory/selection/selection";
import { isSelected } from "../trajectory/selection/selection-sql";
import { isFlagged, isNotRetracted, isSameVersion } from "../turns/conditions";
import { isBlocking } from "../turns/severity";
import { ALL_REWRITES } from "../turns/tallies";
import { CHECKS, MODEL_CHECKS } from "./run-checks";
import { loadSwitchedOff } from "./settings";

export interface CheckReport {
  name: string;
  finds: string;
  /** Null for the judge, which runs only when asked. */
  rule: { version: number; isOn: boolean; canSwitch: boolean } | null;
  /** For each writer, the share of its rewrites with a finding. */
  hitRates: Share[];
  /** Of the rewrites with a finding that a person has read, the share found faulty. */
  precision: Share;
}

export interface ChecksReport {
  /** Recipes, and the other origins of rewrites. */
  writers: string[];
  checks: CheckReport[];
  /** Of those read that had no error or warning, the share found faulty. */
  missed: Share;
}

interface WriterTally {
  writer: string;
  check: string;
  rewrites: number;
  judged: number;
}

/** Versions that a person has read, and that have the same findings. */
interface ReadGroup {
  checks: string[];
  isFlagged: boolean;
  read: number;
  faulty: number;
}

function sumTallies(selection: Selection): Promise<WriterTally[]> {
  return db().$queryRaw`
    SELECT coalesce(p.name || ' v' || p.version, origin::text) AS writer, "check",
      sum(rewrites)::int AS rewrites, sum(judged)::int AS judged
    FROM (
      SELECT k.origin, k."recipeId", k."check", sum(k.rewrites) AS rewrites, sum(k.judged) AS judged
      FROM "RewriteTally" k LEFT JOIN "Trajectory" t ON t.id = k."trajectoryId"
      WHERE ${isSelected("t", selection)} GROUP BY 1, 2, 3) sums
    LEFT JOIN "Recipe" p ON p.id = "recipeId" GROUP BY 1, 2 ORDER BY 1`;
}

const VERSION = sql`"trajectoryId", "turnIndex", version`;

// The versions that an edit replaced, going back from each turn's current version. That skips edits which were undone.
const CORRECTED = sql`
  WITH RECURSIVE history AS (
    SELECT "trajectoryId", "turnIndex", r.origin, r.replaces FROM "TurnState" JOIN "Rewrite" r USING (${VERSION})
    WHERE ("trajectoryId", "turnIndex") IN (SELECT "trajectoryId", "turnIndex" FROM "Rewrite" WHERE origin = 'person')
    UNION ALL SELECT "trajectoryId", "turnIndex", r.origin, r.replaces
    FROM history JOIN "Rewrite" r USING ("trajectoryId", "turnIndex") WHERE r.version = history.replaces)
  SELECT "trajectoryId", "turnIndex", replaces, true FROM history WHERE origin = 'person'`;

/**
 * Faulty means rejected or corrected by an edit. Bulk verdicts are no reading, and a bad action is not the rewrite's fault.
 * It needs no tally, since it goes through only what people have read.
 */
function countRead(selection: Selection): Promise<ReadGroup[]> {
  return db().$queryRaw`
    SELECT coalesce(found.checks, '{}') AS checks, coalesce(found.flagged, false) AS "isFlagged",
      count(*)::int AS read, count(*) FILTER (WHERE "isFaulty")::int AS faulty
    FROM (
      SELECT ${VERSION}, bool_or("isFaulty") AS "isFaulty" FROM (
        SELECT ${VERSION}, decision = 'reject' AS "isFaulty" FROM "Verdict" v
        WHERE scope = 'turn' AND reason IS DISTINCT FROM 'bad-action' AND ${isNotRetracted("v")}
        UNION ALL (${CORRECTED})) readings
      WHERE version IS NOT NULL GROUP BY 1, 2, 3) read
    LEFT JOIN "Trajectory" t ON t.id = read."trajectoryId",
    LATERAL (SELECT array_agg("check") AS checks, bool_or(${isFlagged("f")}) AS flagged
      FROM "Finding" f WHERE ${isSameVersion("f", "read")}) found
    WHERE ${isSelected("t", selection)} GROUP BY 1, 2`;
}

export async function reportChecks(selection: Selection): Promise<ChecksReport> {
  const [tallies, groups, off] = await Promise.all([
    sumTallies(selection),
    countRead(selection),
    loadSwitchedOff(),
  ]);
  const faultyAmong = (isAmong: (one: ReadGroup) => boolean): Share => {
    const sum = (of: "faulty" | "read"): number =>
      groups.filter(isAmong).reduce((total, group) => total + group[of], 0);
    return shareOf(sum("faulty"), sum("read"));
  };

  const writers = [...new Set(tallies.map(({ writer }) => writer))];
  const rules = CHECKS.map(({ name, finds, version, severity }) => ({
    name,
    finds,
    rule: { version, isOn: !off.includes(name), canSwitch: !isBlocking({ severity }) },
  }));
  const checks = [...rules, ...MODEL_CHECKS.map((check) => ({ ...check, rule: null }))].map(
    ({ name, finds, rule }): CheckReport => {
      // A rule that is on has tried every rewrite, and the judge only those that it answered about.
      const tried = (writer: string, check: string): number => {
        const tally = tallies.find((one) => one.writer === writer && one.check === check);
        if (!tally || rule?.isOn === false) return 0;
        return rule ? tally.rewrites : tally.judged;
      };
      const hitRates = writers.map((writer) => shareOf(tried(writer, name), tried(writer, ALL_REWRITES)));
      return { name, finds, rule, hitRates, precision: faultyAmong((one) => one.checks.includes(name)) };
    },
  );
  return { writers, checks, missed: faultyAmong(({ isFlagged }) => !isFlagged) };
}
