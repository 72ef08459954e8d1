import { availableParallelism } from "node:os";
import { setImmediate as yieldToIo } from "node:timers/promises";
import { pMapIterable } from "p-map";
import workerpool, { type Pool } from "workerpool";
import { describeError, ERROR_CODES, FilmroomError, systemCode } from "./errors";
import { packagePath } from "./package-path";

/** Functions from plain data to plain data. None may reach the database. */
type Tasks = Record<string, (request: never) => unknown>;

const MB = 2 ** 20;
/** Starting the threads takes as long as working through this much. */
const BYTES_BEFORE_THREADS = 1 * MB;
/** Passing a request to a thread copies it. */
const MAX_BYTES_FOR_A_THREAD = 16 * MB;
/** Each takes about 100 MB, and more would wait for the one connection that feeds them or stores their results. */
const MAX_THREADS = 3;

/** Runs a job's heavy work on worker threads. A small job starts none. */
export class Threads<Own extends Tasks> {
  private readonly count: number;
  private pool?: Pool;
  private bytes = 0;
  private isClosed = false;

  /** `script` names the file in cli/processes that gives the same tasks to `serveTasks`. */
  constructor(
    private readonly script: string,
    private readonly tasks: Own,
    maxThreads = MAX_THREADS,
  ) {
    this.count = Math.min(maxThreads, availableParallelism());
  }

  /** Maps in order, with enough items under way that a long one leaves no thread idle. */
  map<Item, Mapped>(
    items: AsyncIterable<Item>,
    change: (item: Item) => Promise<Mapped>,
  ): AsyncIterable<Mapped> {
    return pMapIterable(items, change, { concurrency: 2 * this.count, backpressure: 4 * this.count });
  }

  async run<Name extends keyof Own & string>(
    name: Name,
    request: Parameters<Own[Name]>[0],
    bytes: number,
  ): Promise<Awaited<ReturnType<Own[Name]>>> {
    if (this.isClosed) throw new Error("The threads have been closed.");
    this.bytes += bytes;
    const isWorthAThread =
      this.count > 1 && this.bytes >= BYTES_BEFORE_THREADS && bytes <= MAX_BYTES_FOR_A_THREAD;
    const result = await (isWorthAThread ? this.onThread(name, request) : this.here(name, request));
    return result as Awaited<ReturnType<Own[Name]>>;
  }

  async close(): Promise<void> {
    // What was read ahead may still ask for a thread.
    this.isClosed = true;
    await this.pool?.terminate(true);
  }

  private async here(name: string, request: unknown): Promise<unknown> {
    // Lets the job reach the database, and renew its lease.
    await yieldToIo();
    return this.tasks[name]?.(request as never);
  }

  private async onThread(name: string, request: unknown): Promise<unknown> {
    this.pool ??= workerpool.pool(packagePath(`dist/node/${this.script}.mjs`), {
      workerType: "thread",
      maxWorkers: this.count,
    });
    try {
      return await this.pool.exec(name, [request]);
    } catch (error) {
      // An error loses its class between threads.
      const code = ERROR_CODES.find((one) => one === systemCode(error));
      throw code ? new FilmroomError(code, describeError(error)) : error;
    }
  }
}

export const serveTasks = (tasks: Tasks): void => void workerpool.worker(tasks);
