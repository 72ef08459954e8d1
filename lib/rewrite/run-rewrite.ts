import pMap from "p-map";
import { FilmroomError } from "../platform/errors";
import { handle, type JobContext } from "../platform/jobs/job-type";
import { Budget, BudgetSpent } from "../platform/llm/budget";
import { connectModel } from "../platform/llm/connect-model";
import { ModelError } from "../platform/llm/model";
import { modelRewriter, type Rewriter } from "./model-rewriter";
import { draftOffline } from "./offline-draft";
import { rewriteJob } from "./rewrite-request";
import { countTasks, RewriteTasks, type Task } from "./rewrite-tasks";

// So many failures with no success between them mean that the fault is not in the turns.
const MOST_FAILURES_IN_A_ROW = 20;
const DRAFTS_A_TRANSACTION = 50;

export const rewriteHandler = handle(
  rewriteJob,
  async ({ model, price, maxCost, concurrency, keepSecrets }, job) => {
    const tasks = new RewriteTasks(job.id, { withModel: model !== null, keepSecrets });
    await recount(job);
    let stop: Error | undefined;
    if (model) {
      const budget = new Budget(maxCost ?? Infinity, job.progress);
      const rewriter = modelRewriter({
        model: await connectModel(model),
        provider: model.provider,
        name: model.model,
        price,
        budget,
      });
      stop = await rewriteAll(tasks, rewriter, concurrency, job);
    } else {
      await draftAll(tasks, job);
    }
    job.signal.throwIfAborted();

    const failure = stop instanceof BudgetSpent ? undefined : stop;
    await tasks.settleRest(failure ? "failed" : "skipped", failure?.message);
    await recount(job);
    if (failure) throw new FilmroomError("unavailable", failure.message);
    return { budgetReached: stop !== undefined };
  },
);

async function recount({ id, progress }: JobContext): Promise<void> {
  const { rewritten, failed } = await countTasks(id);
  Object.assign(progress, { done: rewritten, failed });
}

async function draftAll(tasks: RewriteTasks, { signal, progress }: JobContext): Promise<void> {
  for await (const ofTrajectory of tasks.waiting()) {
    for (
      let batch = ofTrajectory.splice(0, DRAFTS_A_TRANSACTION);
      batch[0];
      batch = ofTrajectory.splice(0, DRAFTS_A_TRANSACTION)
    ) {
      signal.throwIfAborted();
      const drafts = batch.map(({ turnIndex, context, tags }) => ({
        turnIndex,
        rewrite: { text: draftOffline(context, tags), origin: "offline" as const, author: null },
      }));
      await tasks.save(batch[0].trajectoryId, drafts);
      progress.done += batch.length;
    }
  }
}

/** Gives the reason if it stopped early. Calls in flight are let finish, since they will be charged for anyway. */
async function rewriteAll(
  tasks: RewriteTasks,
  rewriter: Rewriter,
  concurrency: number,
  { signal, progress }: JobContext,
): Promise<Error | undefined> {
  let stop: Error | undefined;
  let failuresInARow = 0;

  async function* untilStopped(): AsyncGenerator<Task> {
    for await (const ofTrajectory of tasks.waiting()) {
      for (const task of ofTrajectory) {
        if (stop ?? signal.aborted) return;
        yield task;
      }
    }
  }

  async function rewriteOne(task: Task): Promise<void> {
    try {
      // A signal of its own, since the SDKs leave a listener on it.
      const rewrite = await rewriter(task.context, AbortSignal.any([signal]));
      await tasks.save(task.trajectoryId, [{ turnIndex: task.turnIndex, rewrite }]);
      progress.done++;
      failuresInARow = 0;
    } catch (error) {
      if (error instanceof BudgetSpent) return void (stop ??= error);
      if (!(error instanceof ModelError)) throw error;
      const neverConnected = error.kind === "connection" && progress.done === 0;
      if (error.kind === "setup" || neverConnected || ++failuresInARow >= MOST_FAILURES_IN_A_ROW)
        stop = error;
      await tasks.fail(task, error.message);
      progress.failed++;
    }
  }

  await pMap(untilStopped(), rewriteOne, { concurrency });
  return stop;
}
