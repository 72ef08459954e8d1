import { db, joinSql, sql, table, type Sql } from "../../platform/db/client";
import type { TurnRef } from "../../trajectory/model/status";
import { hasCheated, hasRisk, isHeldOut } from "../../trajectory/selection/conditions";
import { isSelected } from "../../trajectory/selection/selection-sql";
import {
  auditedBy,
  hasError,
  isAudited,
  isClean,
  isClosingAnswer,
  isFlagged,
  isLoopRepeat,
  isSourceMasked,
} from "../../turns/conditions";
import { MAX_EXAMPLES, type Exclusion } from "../exclusions";
import type { ExcludedTurns } from "../manifest";
import type { DatasetSettings } from "../settings";

const FAILED_CHECK = hasRisk("t", sql`'failed-check-submit'`);
const UNSUCCESSFUL = sql`(t.outcome IN ('unresolved', 'lost'))`;

/** The first rule that applies decides. A null reason means that the turn is trained. */
type Rule = [Exclusion | null, Sql];

const firstOf = (rules: Rule[], otherwise: Exclusion | null): Sql =>
  sql`CASE ${joinSql(
    rules.map(([reason, applies]) => sql`WHEN ${applies} THEN ${reason}::text`),
    " ",
  )} ELSE ${otherwise}::text END`;

const trainsAllOriginals = ({ target, include }: DatasetSettings): boolean =>
  target === "original" && include === "all";

/** Why review leaves out a turn that ran a command, or null. `state` is the alias of its `TurnState`. */
function reviewExclusion(settings: DatasetSettings, state: string): Sql {
  const s = table(state);
  const approved = sql`(${s}.status = 'approved' AND (${settings.filterApprovals} OR ${s}."approvedAs" <> 'filter'))`;
  const audited = sql`(${approved} OR ${isAudited(state)})`;
  const included = { approved, audited, passing: sql`(${isClean(state)} OR ${audited})`, all: sql`true` }[
    settings.include
  ];
  const isUnapprovedDraft = sql`(${s}.origin = 'offline' AND NOT ${approved})`;
  const rules: Rule[] = [
    ["bad-action", sql`${s}."badAction"`],
    [null, sql`${trainsAllOriginals(settings)}::boolean`],
    // An idle turn gets this far only if it is masked in its source, and then it has no rewrite.
    ["unwritten", sql`${s}.status IN ('unwritten', 'idle')`],
    ["rejected", sql`${s}.status = 'rejected'`],
    ["disputed", sql`${s}.status = 'disputed'`],
    ["error", hasError(state)],
    [null, sql`NOT ${isUnapprovedDraft} AND ${included}`],
    ["filter-approved", sql`${s}.status = 'approved'`],
    ["draft", isUnapprovedDraft],
    ["flagged", isFlagged(state)],
  ];
  return firstOf(rules, "unapproved");
}

/** An answer needs no review, but must not bring in a trajectory that review leaves out. */
function answerExclusion(settings: DatasetSettings): Sql {
  const hasOtherTurn = sql`EXISTS (SELECT FROM "TurnState" other
    WHERE other."trajectoryId" = t.id AND other.status <> 'idle' AND ${reviewExclusion(settings, "other")} IS NULL)`;
  const rules: Rule[] = [
    ["bad-action", sql`s."badAction"`],
    [null, sql`${trainsAllOriginals(settings)} OR ${hasOtherTurn}`],
  ];
  return firstOf(rules, "lone-answer");
}

const RAN_COMMAND = sql`(s.status <> 'idle' OR (
  SELECT commands @> '[{"ran": true}]' FROM "Turn" WHERE "trajectoryId" = t.id AND index = s."turnIndex"))`;

/** Why a whole trajectory is left out, or null. docs/datasets.md gives these rules, and those for turns, in words. */
function runExclusion(settings: DatasetSettings): Sql {
  const rules: Rule[] = [
    ["held-out", isHeldOut("t")],
    ["duplicate", sql`t."duplicateOf" IS NOT NULL`],
    ["excluded", sql`t."excludedBy" IS NOT NULL`],
    ["invalid", sql`${!settings.keepInvalid} AND t."invalidSubmission"`],
    ["failed-check", sql`${settings.skipFailedCheck} AND ${FAILED_CHECK}`],
    ["suspect", sql`${!settings.keepSuspect} AND ${hasCheated("t")}`],
    ["unsuccessful", sql`${settings.skipUnsuccessful} AND ${UNSUCCESSFUL}`],
  ];
  return firstOf(rules, null);
}

function turnExclusion(settings: DatasetSettings): Sql {
  return sql`CASE
    WHEN ${!settings.keepSourceMasked} AND ${isSourceMasked("s")} THEN 'source-masked'
    WHEN ${RAN_COMMAND} THEN ${reviewExclusion(settings, "s")}
    WHEN ${!settings.skipAnswers} AND ${isClosingAnswer("s", "t")} THEN ${answerExclusion(settings)}
    ELSE 'idle' END`;
}

/**
 * One row for every selected turn, whose `version` is the rewrite to show, or null for the original words. The preview
 * reads these rows and freezing stores them, so the two agree.
 */
export function turnChoices(settings: DatasetSettings): Sql {
  const isReact = settings.target === "react";
  const isMaskedRepeat = sql`${!settings.keepLoops} AND ${isLoopRepeat("s", "t")}`;
  // OFFSET keeps the planner from computing a trajectory's exclusion for each turn, or a turn's twice. A repeat keeps the
  // words that it would be trained in.
  return sql`
    SELECT s."trajectoryId", s."turnIndex", s."approvedAs",
      coalesce(chosen.exclusion, CASE WHEN ${isMaskedRepeat} THEN 'loop' END) AS exclusion,
      CASE WHEN ${isReact} AND (chosen.exclusion IS NULL OR (s.status IN ('pending', 'approved') AND ${isClean("s")})) THEN s.version END AS version,
      CASE WHEN ${isReact} AND chosen.exclusion IS NULL THEN ${auditedBy("s")} END AS "spotCheckId",
      ${settings.weights === "quality" ? sql`t.weight` : sql`1.0::float`} AS weight
    FROM (SELECT t.*, ${runExclusion(settings)} AS exclusion FROM "Trajectory" t WHERE ${isSelected("t", settings.selection)} OFFSET 0) t
    JOIN "TurnState" s ON s."trajectoryId" = t.id,
    LATERAL (SELECT coalesce(t.exclusion, ${turnExclusion(settings)}) AS exclusion OFFSET 0) chosen`;
}

export interface ChoiceCounts {
  /** The trajectories that have a turn to train on, in the order that samples are written. */
  trajectoryIds: string[];
  trainedTurns: number;
  /** How many of those trajectories submitted on a failed check. */
  failedCheckRuns: number;
  /** How many of them are unresolved or lost. */
  unsuccessfulRuns: number;
  exclusions: ExcludedTurns[];
}

/** `choices` is `turnChoices`, or a dataset's stored copy of it. */
export async function countChoices(choices: Sql): Promise<ChoiceCounts> {
  const groups = await db().$queryRaw<
    (TurnRef & {
      exclusion: Exclusion | null;
      turns: number;
      failedCheck: boolean | null;
      unsuccessful: boolean | null;
    })[]
  >`
    SELECT c.*, ${FAILED_CHECK} AS "failedCheck", ${UNSUCCESSFUL} AS unsuccessful FROM (
      SELECT "trajectoryId", exclusion, min("turnIndex") AS "turnIndex", count(*)::int AS turns FROM (${choices}) choices GROUP BY 1, 2) c
    LEFT JOIN "Trajectory" t ON t.id = c."trajectoryId" ORDER BY c."trajectoryId" COLLATE "C"`;
  const summed = (reason: Exclusion | null) => {
    const some = groups.filter(({ exclusion }) => exclusion === reason);
    return { some, turns: some.reduce((sum, { turns }) => sum + turns, 0) };
  };
  const trained = summed(null);
  const exclusions = [...new Set(groups.flatMap(({ exclusion }) => exclusion ?? []))].map((reason) => {
    const { some, turns } = summed(reason);
    return {
      reason,
      turns,
      examples: some
        .slice(0, MAX_EXAMPLES)
        .map(({ trajectoryId, turnIndex }) => ({ trajectoryId, turnIndex })),
    };
  });
  return {
    trajectoryIds: trained.some.map(({ trajectoryId }) => trajectoryId),
    trainedTurns: trained.turns,
    failedCheckRuns: trained.some.filter(({ failedCheck }) => failedCheck).length,
    unsuccessfulRuns: trained.some.filter(({ unsuccessful }) => unsuccessful).length,
    exclusions,
  };
}
