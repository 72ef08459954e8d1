import { checkRewrite } from "../checks/check-rewrite";
import { loadCheckable } from "../checks/load-checkable";
import { db } from "../platform/db/client";
import { handle, JobPaused } from "../platform/jobs/job-type";
import { Budget } from "../platform/llm/budget";
import { callAll } from "../platform/llm/call-all";
import { modelRewriter } from "./model-rewriter";
import { pilotJob } from "./pilot";
import { getRecipe } from "./recipes";
import { contextsOf } from "./turn-context";

const CONCURRENCY = 4;

export const pilotHandler = handle(pilotJob, async ({ recipeIds, turns }, job) => {
  const had = await db().pilotResult.findMany({ where: { jobId: job.id }, omit: { prompt: true } });
  const failed = had.filter(({ error }) => error !== null).length;
  Object.assign(job.progress, { total: recipeIds.length * turns.length, done: had.length - failed, failed });

  for (const recipeId of recipeIds) {
    const recipe = await getRecipe({ id: recipeId });
    const rewriter = await modelRewriter(recipe, new Budget(Infinity, job.progress), job);
    const waiting = turns.filter(
      (turn) =>
        !had.some(
          (one) =>
            one.recipeId === recipeId &&
            one.trajectoryId === turn.trajectoryId &&
            one.turnIndex === turn.turnIndex,
        ),
    );
    const store = (data: (typeof turns)[number] & object) =>
      db().pilotResult.createMany({ data: { jobId: job.id, recipeId, ...data }, skipDuplicates: true });
    const stop = await callAll(waiting, job, {
      concurrency: CONCURRENCY,
      async call(turn) {
        const trajectory = await loadCheckable(turn.trajectoryId);
        const { text, call } = await rewriter(contextsOf(trajectory).at(turn.turnIndex, recipe.historyTurns));
        const { findings } = checkRewrite(trajectory, turn.turnIndex, text);
        const { prompt, inputTokens, outputTokens, cost, seconds } = call;
        await store({ ...turn, ...{ text, findings, prompt, inputTokens, outputTokens, cost, seconds } });
      },
      fail: (turn, error) => store({ ...turn, ...{ error } }),
    });
    if (stop) throw new JobPaused(stop.message);
  }
  return {};
});
