import pMap from "p-map";
import type { JobContext } from "../jobs/job-type";
import { BudgetSpent } from "./budget";
import { ModelError } from "./model-error";

// So many failures with no success between them mean that the fault is not in the turns.
const MOST_FAILURES_IN_A_ROW = 20;

interface Work<Item> {
  concurrency: number;
  call(item: Item): Promise<unknown>;
  fail(item: Item, error: string): Promise<unknown>;
}

/**
 * Makes a model call for each item, and gives the reason if it had to stop early. Calls in flight are let finish, since
 * they will be charged for anyway. An item that was not at fault is neither done nor failed, and so stays to be resumed.
 */
export async function callAll<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { signal, progress }: JobContext,
  work: Work<Item>,
): Promise<Error | undefined> {
  let stop: Error | undefined;
  let bug: unknown;
  let failuresInARow = 0;

  async function* untilStopped(): AsyncGenerator<Item> {
    for await (const item of items) {
      if (stop !== undefined || bug !== undefined || signal.aborted) return;
      yield item;
    }
  }

  async function attempt(item: Item): Promise<void> {
    try {
      await work.call(item);
      progress.done++;
      failuresInARow = 0;
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof BudgetSpent) return void (stop ??= error);
      if (!(error instanceof ModelError)) return void (bug ??= error);
      if (error.kind === "setup" || (error.kind === "connection" && progress.done === 0))
        return void (stop = error);
      await work.fail(item, error.message);
      progress.failed++;
      if (++failuresInARow >= MOST_FAILURES_IN_A_ROW)
        stop = new Error(`${MOST_FAILURES_IN_A_ROW} turns failed in a row. ${error.message}`);
    }
  }

  await pMap(untilStopped(), attempt, { concurrency: work.concurrency });
  signal.throwIfAborted();
  if (bug !== undefined) throw bug as Error;
  return stop;
}
