import { judgePrompt } from "../../checks/judge/judge";
import { judgeSystemPrompt } from "../../checks/judge/question";
import { loadCheckable } from "../../checks/load-checkable";
import { db } from "../../platform/db/client";
import { nothingUsed, type Used } from "../../platform/llm/ask-model";
import { costOf } from "../../platform/llm/prices";
import { getRecipe, getWriter, type Recipe } from "../../recipes/recipes";
import type { TurnRef } from "../../trajectory/model/status";
import { isHeldOut } from "../../trajectory/selection/conditions";
import { buildPrompt } from "../writer/prompt";
import { contextsOf } from "../writer/turn-context";
import { chosenTurns } from "./chosen-turns";
import { repairsOf, type RewriteRequest } from "./rewrite-request";

export interface Estimate {
  turns: number;
  /** Of those, the ones that no dataset will train on. */
  heldOutTurns: number;
  /** Null for rule-based drafts. Its totals include the judge and the repairs. */
  model: {
    inputTokens: number;
    outputTokens: number;
    /** Null if a recipe has no price. */
    cost: number | null;
    seconds: number;
    /** The rounds of batches that it needs if some turn takes every repair, or null without batches. */
    batchRounds: number | null;
    /** How many of this recipe's earlier calls the rates come from. With none, they are assumed. */
    measuredCalls: number;
    /** Earlier turns that were paid for and gave no usable rewrite. What they took is in the figures above. */
    wastedTurns: number;
    /** Of judging each turn's first attempt. */
    judge: { cost: number | null } | null;
    /** Of writing faulted turns again, and judging those. */
    repairs: { cost: number | null; faultedShare: number } | null;
  } | null;
}

const SAMPLED_TURNS = 20;
const ASSUMED = { tokensPerCharacter: 0.3, outputTokens: 200, seconds: 5 };
const ASSUMED_OF_JUDGE = { outputTokens: 400, seconds: 8 };
// Most batches end within an hour, though one can take a day.
const ASSUMED_ROUND_SECONDS = 3600;
// The share of rewrites that are faulted, which counts for as much as this many judged ones.
const ASSUMED_FAULTS = { share: 0.15, weight: 10 };

/** Builds the real prompts of a few of the turns, and scales them by what the recipes' earlier calls took, waste included. */
export async function estimateRewrite(request: RewriteRequest): Promise<Estimate> {
  const sample = await db().$queryRaw<(TurnRef & Omit<Estimate, "model">)[]>`
    SELECT "trajectoryId", "turnIndex", count(*) OVER ()::int AS turns,
      count(*) FILTER (WHERE "trajectoryId" IN (SELECT id FROM "Trajectory" t WHERE ${isHeldOut("t")})) OVER ()::int AS "heldOutTurns"
    FROM (${chosenTurns(request)}) chosen
    ORDER BY md5("trajectoryId" || "turnIndex") LIMIT ${SAMPLED_TURNS}`;
  const { turns = 0, heldOutTurns = 0 } = sample[0] ?? {};
  if (request.recipeId === null || turns === 0) return { turns, heldOutTurns, model: null };

  const writer = await getWriter(request.recipeId);
  const judge = request.judgeId === undefined ? null : await getRecipe({ id: request.judgeId });
  const characters = { writer: 0, judge: 0 };
  for (const { trajectoryId, turnIndex } of sample) {
    const trajectory = await loadCheckable(trajectoryId);
    const { prompt } = buildPrompt(contextsOf(trajectory).at(turnIndex, writer.historyTurns));
    characters.writer += (writer.instructions.length + prompt.length) / sample.length;
    if (!judge) continue;
    // The teacher's thought stands in for the rewrite, which does not exist yet.
    const text = {
      obs: trajectory.momentAt(turnIndex).step.turn.thought.slice(0, 500),
      thought: "",
      act: "",
    };
    const judged = judgeSystemPrompt(judge) + judgePrompt({ trajectory, turnIndex, text }).prompt;
    characters.judge += judged.length / sample.length;
  }
  const writing = await perWriting(writer, characters.writer, request);
  const judging = judge ? await perJudging(judge, characters.judge, request) : nothingUsed();
  const faultedShare = await faultedShareOf(writer.id);
  const repairs = Array.from({ length: repairsOf(request) }, (_, at) => faultedShare ** (at + 1)).reduce(
    (sum, share) => sum + share,
    0,
  );

  const batchRounds = request.batch ? (judge ? 2 : 1) * (1 + repairsOf(request)) : null;
  const each = (measure: keyof Used): number => (writing[measure] + judging[measure]) * (1 + repairs);
  const priced = (cost: number): number | null =>
    writer.price && (!judge || judge.price) ? cost * turns : null;
  return {
    turns,
    heldOutTurns,
    model: {
      inputTokens: Math.round(each("inputTokens") * turns),
      outputTokens: Math.round(each("outputTokens") * turns),
      cost: priced(each("cost")),
      seconds: batchRounds
        ? batchRounds * ASSUMED_ROUND_SECONDS
        : Math.ceil(turns / request.concurrency) * each("seconds"),
      batchRounds,
      measuredCalls: writing.measuredCalls,
      wastedTurns: writing.wastedTurns,
      judge: judge && { cost: priced(judging.cost) },
      repairs: repairs > 0 ? { cost: priced((writing.cost + judging.cost) * repairs), faultedShare } : null,
    },
  };
}

async function perWriting(
  recipe: Recipe,
  characters: number,
  { batch }: RewriteRequest,
): Promise<Used & { measuredCalls: number; wastedTurns: number }> {
  const [measured] = await db().$queryRaw<(typeof ASSUMED & { calls: number })[]>`
    SELECT count(*)::int AS calls, avg("outputTokens")::float AS "outputTokens",
      -- A reply from a batch has no time of its own.
      coalesce(avg(seconds) FILTER (WHERE seconds > 0), ${ASSUMED.seconds}::float) AS seconds,
      sum("inputTokens")::float / sum(length(prompt) + ${recipe.instructions.length}::int) AS "tokensPerCharacter"
    FROM ((SELECT prompt, "inputTokens", "outputTokens", seconds FROM "ModelCall" WHERE "recipeId" = ${recipe.id} LIMIT 200)
      UNION ALL (SELECT prompt, "inputTokens", "outputTokens", seconds FROM "PilotResult" WHERE "recipeId" = ${recipe.id} LIMIT 200)) calls
    WHERE "inputTokens" > 0 HAVING count(*) > 0`;
  const [rates, waste] = [measured ?? ASSUMED, await wasteOf(recipe.id)];
  const usage = {
    inputTokens: characters * rates.tokensPerCharacter + waste.inputTokens,
    outputTokens: rates.outputTokens + waste.outputTokens,
  };
  return {
    ...usage,
    cost: costOf(usage, recipe, { batch }),
    seconds: rates.seconds + waste.seconds,
    measuredCalls: measured?.calls ?? 0,
    wastedTurns: waste.turns,
  };
}

async function perJudging(recipe: Recipe, characters: number, { batch }: RewriteRequest): Promise<Used> {
  const [measured] = await db().$queryRaw<
    [Record<"inputTokens" | "outputTokens" | "seconds", number | null>]
  >`
    SELECT avg("inputTokens")::float AS "inputTokens", avg("outputTokens")::float AS "outputTokens",
      avg(seconds) FILTER (WHERE seconds > 0) AS seconds FROM "Judgement" WHERE "recipeId" = ${recipe.id}`;
  const usage = {
    inputTokens: measured.inputTokens ?? characters * ASSUMED.tokensPerCharacter,
    outputTokens: measured.outputTokens ?? ASSUMED_OF_JUDGE.outputTokens,
  };
  return {
    ...usage,
    cost: costOf(usage, recipe, { batch }),
    seconds: measured.seconds ?? ASSUMED_OF_JUDGE.seconds,
  };
}

/** Of a writer's rewrites that any judge has seen, in jobs and pilots. */
async function faultedShareOf(recipeId: number): Promise<number> {
  const [{ judged, faulted }] = await db().$queryRaw<[{ judged: number; faulted: number }]>`
    SELECT count(passed)::int AS judged, count(*) FILTER (WHERE NOT passed)::int AS faulted FROM (
      SELECT j.passed FROM "ModelCall" c JOIN "Judgement" j USING ("trajectoryId", "turnIndex", version) WHERE c."recipeId" = ${recipeId}
      UNION ALL SELECT "judgePassed" FROM "PilotResult" WHERE "recipeId" = ${recipeId}) seen`;
  return (faulted + ASSUMED_FAULTS.share * ASSUMED_FAULTS.weight) / (judged + ASSUMED_FAULTS.weight);
}

/** What the recipe has spent on turns that gave nothing, in pilots and jobs, for each usable rewrite that it made. */
async function wasteOf(recipeId: number): Promise<Omit<Used, "cost"> & { turns: number }> {
  const [{ _count: turns, _sum: wasted }, ofJobs, ofPilots] = await Promise.all([
    db().wastedCall.aggregate({
      where: { recipeId },
      _count: true,
      _sum: { inputTokens: true, outputTokens: true, seconds: true },
    }),
    db().modelCall.count({ where: { recipeId } }),
    db().pilotResult.count({ where: { recipeId, error: null } }),
  ]);
  const usable = ofJobs + ofPilots;
  const each = (measure: keyof typeof wasted): number => (usable > 0 ? (wasted[measure] ?? 0) / usable : 0);
  return {
    turns,
    inputTokens: each("inputTokens"),
    outputTokens: each("outputTokens"),
    seconds: each("seconds"),
  };
}
