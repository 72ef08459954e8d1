import { availableParallelism } from "node:os";
import { setImmediate as nextTick } from "node:timers/promises";
import workerpool, { type Pool } from "workerpool";
import { packagePath } from "../platform/package-path";
import { readAndEncodeRun, type RunReading, type RunRequest } from "./read-run";

const MB = 1024 * 1024;
// More would only wait for the one connection that stores their runs, and each takes about 100 MB.
const MAX_THREADS = 3;
// Starting the threads takes as long as reading this much.
const BYTES_BEFORE_THREADS = 1 * MB;
// Passing a record to a thread copies it.
const MAX_BYTES_FOR_THREAD = 16 * MB;

/** Parses, tags and scans runs on worker threads. A small import starts none. */
export class ReaderThreads {
  private pool?: Pool;
  private bytes = 0;

  async read(request: RunRequest, bytes: number): Promise<RunReading> {
    this.bytes += bytes;
    if (this.bytes < BYTES_BEFORE_THREADS || bytes > MAX_BYTES_FOR_THREAD) {
      // Lets the batch that is being stored reach the database.
      await nextTick();
      return readAndEncodeRun(request);
    }
    this.pool ??= workerpool.pool(packagePath("dist/node/reader.mjs"), {
      workerType: "thread",
      maxWorkers: Math.min(MAX_THREADS, availableParallelism()),
    });
    return this.pool.exec<typeof readAndEncodeRun>("readAndEncodeRun", [request]);
  }

  async close(): Promise<void> {
    await this.pool?.terminate(true);
  }
}
