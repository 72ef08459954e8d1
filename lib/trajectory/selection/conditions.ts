// The named rules about trajectories, as SQL. Each takes the alias of a `Trajectory`.
import { sql, table, type Sql } from "../../platform/db/client";
import { CHEATING_RISKS, RISKS } from "../model/behavior";

/** Its task or its repository is held out. The alias can also be that of a `RememberedTrajectory`. */
export function isOfHeldOutTask(trajectory: string): Sql {
  const t = table(trajectory);
  return sql`(EXISTS (SELECT FROM "HeldOutTask" held WHERE held.task = lower(${t}.task))
    OR EXISTS (SELECT FROM "HeldOutRepository" held WHERE held.repository = lower(${t}.repository)))`;
}

/** By hand, or with its tournament, its task or its repository. */
function isHeldOutItself(trajectory: string): Sql {
  const t = table(trajectory);
  return sql`(${t}."heldOut" OR ${isOfHeldOutTask(trajectory)}
    OR (${t}."tournamentId" IS NOT NULL AND EXISTS (SELECT FROM "Tournament" WHERE id = ${t}."tournamentId" AND "heldOut")))`;
}

/** The id that a trajectory shares with its duplicates. */
export const originalOf = (trajectory: string): Sql =>
  sql`coalesce(${table(trajectory)}."duplicateOf", ${table(trajectory)}.id)`;

/** Itself, or through another copy of its run, since training on either would leak the other. */
export function isHeldOut(trajectory: string): Sql {
  const isHeldCopy = sql`SELECT FROM "Trajectory" copy WHERE ${isHeldOutItself("copy")}`;
  const original = sql`${table(trajectory)}."duplicateOf"`;
  // Without OFFSET and IS NOT NULL, the planner answers each EXISTS by going through all trajectories, even for one row.
  return sql`(${isHeldOutItself(trajectory)}
    OR (${original} IS NOT NULL AND EXISTS (${isHeldCopy} AND copy.id = ${original} OFFSET 0))
    OR EXISTS (${isHeldCopy} AND copy."duplicateOf" IS NOT NULL AND copy."duplicateOf" = ${originalOf(trajectory)}))`;
}

/** The risk was found, and nobody has cleared it. `risk` is SQL that gives its name. */
export function hasRisk(trajectory: string, risk: Sql): Sql {
  const t = table(trajectory);
  return sql`(${t}."behaviorCounts" -> ${risk} IS NOT NULL AND NOT ${risk} = ANY(${t}."clearedRisks"))`;
}

/** It edited existing tests or looked up its fix, and nobody has cleared that. */
export const hasCheated = (trajectory: string): Sql =>
  sql`EXISTS (SELECT FROM unnest(${CHEATING_RISKS}::text[]) cheat WHERE ${hasRisk(trajectory, sql`cheat`)})`;

/** The names of those that it has, as an array. */
export const risksOf = (trajectory: string): Sql =>
  sql`array(SELECT risk FROM unnest(${RISKS}::text[]) risk WHERE ${hasRisk(trajectory, sql`risk`)})`;
