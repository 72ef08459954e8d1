import { availableParallelism } from "node:os";
import { setImmediate as nextTick } from "node:timers/promises";
import { pMapIterable } from "p-map";
import workerpool, { type Pool } from "workerpool";
import { describeError, ERROR_CODES, FilmroomError, systemCode } from "../platform/errors";
import { packagePath } from "../platform/package-path";
import { THREAD_TASKS } from "./thread-tasks";

type TaskName = keyof typeof THREAD_TASKS;
type Request<Name extends TaskName> = Parameters<(typeof THREAD_TASKS)[Name]>[0];
type Result<Name extends TaskName> = Awaited<ReturnType<(typeof THREAD_TASKS)[Name]>>;

const TASKS: { [Name in TaskName]: (request: Request<Name>) => Promise<Result<Name>> } = THREAD_TASKS;

/** Starting the threads takes as long as working through this much. */
const BYTES_BEFORE_THREADS = 2 * 2 ** 20;
/** Each takes about 100 MB. */
const MAX_THREADS = 3;

/** Cuts and exports samples on worker threads. A small dataset starts none, nor does one with a tokenizer. */
export class DatasetThreads {
  private readonly count: number;
  private pool?: Pool;
  private bytes = 0;
  private isClosed = false;

  constructor(hasTokenizer: boolean) {
    // Each thread would need its own copy of the tokenizer, and a large one takes 200 MB.
    this.count = hasTokenizer ? 1 : Math.min(MAX_THREADS, availableParallelism());
  }

  /** Maps in order, with enough items under way that a long one leaves no thread idle. */
  map<Item, Mapped>(
    items: AsyncIterable<Item>,
    change: (item: Item) => Promise<Mapped>,
  ): AsyncIterable<Mapped> {
    return pMapIterable(items, change, { concurrency: 2 * this.count, backpressure: 4 * this.count });
  }

  async run<Name extends TaskName>(name: Name, request: Request<Name>, bytes: number): Promise<Result<Name>> {
    if (this.isClosed) throw new Error("The dataset's threads have been closed.");
    this.bytes += bytes;
    if (this.count === 1 || this.bytes < BYTES_BEFORE_THREADS) {
      // Lets the job renew its lease.
      await nextTick();
      return TASKS[name](request);
    }
    this.pool ??= workerpool.pool(packagePath("dist/node/dataset.mjs"), {
      workerType: "thread",
      maxWorkers: this.count,
    });
    try {
      return (await this.pool.exec(name, [request])) as Result<Name>;
    } catch (error) {
      throw asThrown(error);
    }
  }

  async close(): Promise<void> {
    // What was read ahead may still ask for a thread.
    this.isClosed = true;
    await this.pool?.terminate(true);
  }
}

/** An error loses its class between threads. */
function asThrown(error: unknown): unknown {
  const code = ERROR_CODES.find((one) => one === systemCode(error));
  return code ? new FilmroomError(code, describeError(error)) : error;
}
