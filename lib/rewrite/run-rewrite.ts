import { batched } from "../platform/batched";
import { handle, JobPaused, type JobContext } from "../platform/jobs/job-type";
import { Budget, BudgetSpent } from "../platform/llm/budget";
import type { TurnRewrite } from "./add-rewrite";
import { callAll } from "../platform/llm/call-all";
import { loadFeedback } from "./feedback";
import { modelRewriter, modelRewriteSchema } from "./model-rewriter";
import { draftOffline } from "./offline-draft";
import { getRecipe } from "./recipes";
import { rewriteJob, type RewriteRequest } from "./rewrite-request";
import { countTasks, RewriteTasks } from "./rewrite-tasks";
import { contextsOf } from "./turn-context";

const DRAFTS_A_TRANSACTION = 50;

export const rewriteHandler = handle(rewriteJob, async (request, job) => {
  const tasks = new RewriteTasks(job.id, request);
  await recount(job);
  const stop =
    request.recipeId === null
      ? await draftAll(tasks, request, job)
      : await rewriteAll(tasks, request.recipeId, request, job);
  await recount(job);
  if (stop && !(stop instanceof BudgetSpent)) throw new JobPaused(stop.message);
  if (!stop) await tasks.skipRest();
  return { budgetReached: stop !== undefined };
});

async function recount({ id, progress }: JobContext): Promise<void> {
  const { rewritten, failed } = await countTasks(id);
  Object.assign(progress, { done: rewritten, failed });
}

async function draftAll(
  tasks: RewriteTasks,
  { keepSecrets }: RewriteRequest,
  { signal, progress }: JobContext,
): Promise<undefined> {
  for await (const { trajectory, turns } of tasks.waiting()) {
    const contexts = contextsOf(trajectory, keepSecrets);
    while (turns.length > 0) {
      signal.throwIfAborted();
      const drafts = turns.splice(0, DRAFTS_A_TRANSACTION).map(({ turnIndex }) => {
        const text = draftOffline(contexts.at(turnIndex), trajectory.momentAt(turnIndex).step.tags);
        return { turnIndex, text, origin: "offline" as const, author: null };
      });
      await tasks.save(trajectory, drafts);
      progress.done += drafts.length;
    }
  }
}

async function rewriteAll(
  tasks: RewriteTasks,
  recipeId: number,
  request: RewriteRequest,
  job: JobContext,
): Promise<Error | undefined> {
  const recipe = await getRecipe({ id: recipeId });
  const rewriter = await modelRewriter(recipe, new Budget(request.maxCost ?? Infinity, job.progress), job);

  async function* waitingTurns() {
    for await (const { trajectory, turns } of tasks.waiting()) {
      const { trajectoryId } = trajectory;
      const contexts = contextsOf(trajectory, request.keepSecrets);

      const save = batched<TurnRewrite>((rewrites) => tasks.save(trajectory, rewrites));
      yield* turns.map((turn) => ({ ...turn, trajectoryId, contexts, save }));
    }
  }

  // Replies are checked and saved behind the calls, in batches, so that the next call waits only for `keep`.
  const unsaved = new Set<Promise<unknown>>();
  let lost: Error | undefined;

  const stopping = callAll(waitingTurns(), job, {
    concurrency: request.concurrency,
    async call({ contexts, save, replaces, reply, ...turn }) {
      if (unsaved.size >= request.concurrency) await Promise.race(unsaved);
      if (lost) throw lost;
      const feedback =
        request.turns === "open"
          ? undefined
          : contexts.mask(
              await loadFeedback(turn, replaces, { note: request.note, hasSecrets: contexts.hasSecrets }),
            );
      const rewrite =
        modelRewriteSchema.safeParse(reply).data ??
        (await rewriter(contexts.at(turn.turnIndex, recipe.historyTurns), feedback));
      await tasks.keep(turn, rewrite);
      const saving = save({ ...rewrite, turnIndex: turn.turnIndex })
        .catch((error: Error) => (lost ??= error))
        .finally(() => unsaved.delete(saving));
      unsaved.add(saving);
    },
    fail: (turn, error) => tasks.fail(turn, error),
  });
  const stop = await stopping.finally(() => Promise.all(unsaved));
  if (lost) throw lost;
  return stop;
}
