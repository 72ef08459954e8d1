import { z } from "zod";
import type { Finding } from "../../checks/finding";
import { findingsSchema } from "../../checks/stored";
import { db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { defineJob, modelJobControls, summarizeModelJob } from "../../platform/jobs/job-type";
import { createJob, type JobRunner } from "../../platform/jobs/queue";
import { jobInput } from "../../platform/jobs/read-jobs";
import { endpointOf } from "../../platform/llm/providers";
import { getRecipe, getWriter, recipeLabel, type Recipe } from "../../recipes/recipes";
import { ordinalSchema, rewriteTextSchema, turnRefSchema } from "../../trajectory/model/inputs";
import type { RewriteText } from "../../trajectory/model/rewrite-text";
import type { TurnRef } from "../../trajectory/model/status";
import { selectionSchema, type Selection } from "../../trajectory/selection/selection";
import { isInUse } from "../../trajectory/selection/selection-sql";
import { turnsAs } from "../../turns/select-turns";
import { isFlagging } from "../../turns/severity";

const common = z.object({
  selection: selectionSchema,
  recipeIds: z.array(ordinalSchema).min(1).max(2),
  judgeId: ordinalSchema.optional(),
});

export const pilotRequestSchema = common.extend({ size: z.int().min(1).max(50) });

const inputSchema = common.extend({ turns: z.array(turnRefSchema) });

/** Tries recipes on a few turns. Its results are kept apart, and replace no rewrite. */
export const pilotJob = defineJob({
  kind: "pilot",
  unit: "calls",
  input: inputSchema,
  result: z.strictObject({}),
  controls: modelJobControls((tx, jobId) =>
    tx.pilotResult.deleteMany({ where: { jobId, error: { not: null } } }),
  ),
  summarize: summarizeModelJob,
});

export async function startPilot(
  { selection, size, judgeId, ...request }: z.infer<typeof pilotRequestSchema>,
  runner: JobRunner,
): Promise<string> {
  const recipeIds = [...new Set(request.recipeIds)];
  const recipes = await Promise.all(recipeIds.map(getWriter));
  for (const recipe of recipes) await endpointOf(recipe);
  if (judgeId !== undefined) await endpointOf(await getRecipe({ id: judgeId }));
  // Spread by a hash and not by chance, so that the next pilot of this selection gets the same turns.
  const turns = await db().$queryRaw<TurnRef[]>`
    SELECT s."trajectoryId", s."turnIndex" FROM ${turnsAs("t", "s")}
    WHERE ${isInUse("t", selection)} AND s.status <> 'idle' ORDER BY md5(t.id || s."turnIndex") LIMIT ${size}`;
  if (turns.length === 0) throw new FilmroomError("conflict", "No turn in this selection ran a command.");
  const job = {
    title: `Pilot of ${recipes.map(recipeLabel).join(" and ")}`,
    input: { selection, recipeIds, judgeId, turns: turns.map((turn) => ({ ...turn })) },
    runner,
  };
  // Back and a second click lead to the pilot that is already running.
  const running = await db().job.findFirst({
    where: {
      kind: pilotJob.kind,
      runner: "worker",
      status: { in: ["queued", "running"] },
      input: { equals: job.input },
    },
  });
  if (running && runner === "worker") return running.id;
  return db().$transaction((tx) => createJob(tx, pilotJob, job));
}

export interface PilotAnswer {
  text: RewriteText | null;
  error: string | null;
  findings: Finding[];
  /** Null if no judge answered. */
  judgePassed: boolean | null;
  cost: number;
}

export interface PilotTotals {
  tried: number;
  usable: number;
  flagged: number;
  /** All that the recipe spent, on unusable replies too. */
  cost: number;
  /** That spending, and its time, divided by the usable rewrites. Null if there are none. */
  perUsable: { cost: number; seconds: number } | null;
}

export interface Pilot {
  selection: Selection;
  recipes: (Recipe & { totals: PilotTotals })[];
  judgeId?: number;
  /** What the judge spent on each usable rewrite, which the recipes' totals leave out. */
  judgingCost: number;
  /** Faulted turns first. An answer for each recipe, or undefined where there is none yet. */
  turns: (TurnRef & { answers: (PilotAnswer | undefined)[] })[];
}

export async function loadPilot(jobId: string): Promise<Pilot> {
  const { selection, recipeIds, judgeId, turns } = await jobInput(pilotJob, jobId);
  const [recipes, results, wasted, job] = await Promise.all([
    Promise.all(recipeIds.map((id) => getRecipe({ id }))),
    db().pilotResult.findMany({ where: { jobId } }),
    db().wastedCall.findMany({ where: { jobId } }),
    db().job.findUniqueOrThrow({ where: { id: jobId }, select: { cost: true } }),
  ]);
  const answerOf = ({ trajectoryId, turnIndex }: TurnRef, recipeId: number): PilotAnswer | undefined => {
    const result = results.find(
      (one) => one.recipeId === recipeId && one.trajectoryId === trajectoryId && one.turnIndex === turnIndex,
    );
    const text = rewriteTextSchema.safeParse(result?.text).data ?? null;
    return (
      result && {
        text,
        error: result.error,
        findings: findingsSchema.parse(result.findings),
        judgePassed: result.judgePassed,
        cost: result.cost,
      }
    );
  };
  const answered = turns.map((turn) => ({ ...turn, answers: recipeIds.map((id) => answerOf(turn, id)) }));
  const totalsOf = (recipeId: number, column: number): PilotTotals => {
    const answers = answered.flatMap((turn) => turn.answers[column] ?? []);
    const usable = answers.filter(({ text }) => text);
    const calls = [...results, ...wasted].filter((call) => call.recipeId === recipeId);
    const total = (measure: "cost" | "seconds"): number =>
      calls.reduce((sum, call) => sum + call[measure], 0);
    return {
      tried: answers.length,
      usable: usable.length,
      flagged: usable.filter(({ findings }) => findings.some(isFlagging)).length,
      cost: total("cost"),
      perUsable:
        usable.length > 0
          ? { cost: total("cost") / usable.length, seconds: total("seconds") / usable.length }
          : null,
    };
  };
  const tried = recipes.map((recipe, column) => ({ ...recipe, totals: totalsOf(recipe.id, column) }));
  const ofAll = (measure: "cost" | "usable"): number =>
    tried.reduce((sum, { totals }) => sum + totals[measure], 0);
  const isJudged = judgeId !== undefined && ofAll("usable") > 0;
  return {
    selection,
    judgeId,
    judgingCost: isJudged ? Math.max(0, job.cost - ofAll("cost")) / ofAll("usable") : 0,
    recipes: tried,
    turns: answered
      .filter(({ answers }) => answers.some(Boolean))
      .sort((one, other) => faultsOf(other) - faultsOf(one)),
  };
}

/** Orders a pilot's turns: what the judge faulted or the writer failed, then what only a rule flagged. */
function faultsOf({ answers }: Pilot["turns"][number]): number {
  const given = answers.filter((answer) => answer !== undefined);
  if (given.some(({ error, judgePassed }) => error !== null || judgePassed === false)) return 2;
  return given.some(({ findings }) => findings.some(isFlagging)) ? 1 : 0;
}
