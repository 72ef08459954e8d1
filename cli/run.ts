import { setFlagsFromString } from "node:v8";
import { refreshDerived } from "@/lib/checks/refresh-derived";
import { finishComparing } from "@/lib/import/same-run/compare-new";
import { startUpgradeIfDue, upgradeJob } from "@/lib/import/upgrade/start-upgrade";
import { backUpAutomatically, DAY_MS, isBackupDue } from "@/lib/platform/backup/automatic";
import { openDatabase } from "@/lib/platform/db/open-database";
import { describeError, FilmroomError } from "@/lib/platform/errors";
import { cancelJob } from "@/lib/platform/jobs/control-job";
import type { LiveProgress } from "@/lib/platform/jobs/job-type";
import { jobResult } from "@/lib/platform/jobs/read-jobs";
import { runJob } from "@/lib/platform/jobs/run-job";
import { finishRemovals } from "@/lib/platform/removals";
import { formatCount, plural } from "@/lib/platform/text/plural";
import { rescanTrajectories } from "@/lib/trajectory/rescan-trajectories";
import { indexJob, startIndexing } from "@/lib/trajectory/search/index-job";
import { findHints, requireKnownNames } from "@/lib/trajectory/selection/known-names";
import { JOB_HANDLERS } from "@/lib/workflows/job-handlers";
import { getJob } from "@/lib/workflows/jobs";
import { warn } from "./output";

const LOG_INTERVAL_MS = 5000;

export async function withDatabase(work: () => Promise<void>, { backsUp = true } = {}): Promise<void> {
  const database = await openDatabase();
  try {
    await finishRemovals();
    await scanStoredTrajectories();
    await work();
    // For those who never run `serve`, which does it hourly.
    if (backsUp && isBackupDue(DAY_MS)) {
      warn("Making the day's backup…");
      await backUpAutomatically("automatic").catch((error: unknown) =>
        warn(`It failed: ${describeError(error)}`),
      );
    }
  } finally {
    await database.close();
  }
}

/** For a command that takes `--where`. The hints come first, so that they are seen before anything is paid for. */
export const withQuery = (where: string | undefined, work: () => Promise<void>): Promise<void> =>
  withDatabase(async () => {
    await requireKnownNames({ where });
    for (const { message } of await findHints(where)) warn(`Hint: ${message}`);
    await work();
  });

/** Has work to do only after an upgrade, a restore of a backup from before one, or an import that was killed. */
export async function scanStoredTrajectories(): Promise<void> {
  await rescanTrajectories((count) =>
    warn(`Scanning ${plural(count, "stored trajectory")} for secrets, once…`),
  );
  await upgradeStored();
  // A failure must not keep a command such as `backup` from running.
  await refreshDerived((count) =>
    warn(`Updating the scores and findings of ${plural(count, "stored trajectory")}…`),
  ).catch((error: unknown) =>
    warn(`Stored scores and findings could not all be updated: ${describeError(error)}`),
  );
}

/** It ends before anything else begins, since splits and hold-outs go by the tasks that it finds. */
async function upgradeStored(): Promise<void> {
  const jobId = await startUpgradeIfDue();
  if (!jobId)
    return finishComparing().catch((error: unknown) =>
      warn(`New runs could not all be compared: ${describeError(error)}`),
    );
  warn("Stored trajectories need their tasks, risks and duplicates found, once. All else waits for that.");
  await runHere(jobId, "Updating stored trajectories");
  const { status, error, failed } = await getJob(jobId);
  if (status === "cancelled")
    throw new FilmroomError("conflict", "The update was stopped. The next command goes on with it.");
  if (status !== "done") return warn(`Stored trajectories could not all be updated: ${error}`);
  if (failed > 0) warn(`${plural(failed, "trajectory")} could not be updated. The log names them.`);
  const { duplicates } = await jobResult(upgradeJob, jobId);
  if (duplicates > 0)
    warn(`Excluded ${plural(duplicates, "duplicate")}. \`filmroom list --where is:duplicate\` lists them.`);
}

/** For the end of a command that adds or changes text. Its own work is done, whatever becomes of this. */
export async function indexHere(): Promise<void> {
  try {
    const jobId = await startIndexing("command");
    if (!jobId) return;
    warn("The trajectories can be browsed now. Searches are slower until they are indexed.");
    await runHere(jobId, "Indexing for search");
    await jobResult(indexJob, jobId);
  } catch (error) {
    warn(`Indexing stopped: ${describeError(error)} \`filmroom serve\` or the next import goes on with it.`);
  }
}

/** Runs a job in this process, with its keys, and shows its progress. Ctrl-C cancels it. */
export async function runHere(jobId: string, label: string): Promise<void> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.once("SIGINT", stop).once("SIGTERM", stop);

  // With memory to spare, V8 lets a long job's garbage grow to several times what it holds.
  setFlagsFromString("--heap-growing-percent=25");
  const { unit } = await getJob(jobId);
  let logged = { line: "", at: Date.now() };
  const onProgress = ({ done, failed, total, waitingFor }: LiveProgress): void => {
    const counts = `${label}: ${formatCount(done + failed)} of ${formatCount(total)} ${unit}`.trim();
    // It may quote the server, whose words must not be able to drive the terminal.
    const line = waitingFor ? `${counts}. ${waitingFor.replace(/\p{Cc}+/gu, " ")}` : counts;
    // A line that wrapped could not be written over.
    if (process.stderr.isTTY)
      return void process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || Infinity) - 1)}`);
    if (line === logged.line || Date.now() - logged.at < LOG_INTERVAL_MS) return;
    logged = { line, at: Date.now() };
    process.stderr.write(`${line}\n`);
  };

  process.stderr.write(`${label}…${process.stderr.isTTY ? "" : "\n"}`);
  await runJob(jobId, { handlers: JOB_HANDLERS, stopping: stopping.signal, onProgress });
  if (stopping.signal.aborted) await cancelJob(jobId);
  process.off("SIGINT", stop).off("SIGTERM", stop);
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

/** Resolves on Ctrl-C, on SIGTERM, or when the launcher that started this process dies. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, () => resolve());
    if (process.send && !process.connected) resolve();
  });
}
