import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { importFiles } from "../../import/import-files";
import { FilmroomError } from "../../platform/errors";
import { syncTree, writeFileDurably } from "../../platform/files";
import { handle, type JobContext } from "../../platform/jobs/job-type";
import { getRun } from "../../training/read-runs";
import { codeClashConfig } from "./config";
import { launchCodeClash } from "./launch";
import { finishedFiles, playFailure, playPath, readPlayProgress, type PlayProgress } from "./play-folder";
import { checkServers } from "./players";
import { playCollection, playJob, type PlayRequest } from "./request";

const POLL_MS = 1000;

/** Launches CodeClash, and imports each round as it finishes. */
export const playHandler = handle(playJob, async (request, job) => {
  job.progress.total = request.rounds;
  const catchUp = () => importFinished(request, job);
  if (existsSync(playPath(job.id, "config.yaml"))) return keptAfterRestart(await catchUp(), request.rounds);

  const served = await checkServers(await getRun(request.runId), request);
  const { config, notes } = await codeClashConfig(request, served);
  // If a power cut lost this file, the job would pay for the tournament again.
  await writeFileDurably(playPath(job.id, "config.yaml"), config);
  await writeFile(playPath(job.id, "log.txt"), `${notes.join("\n")}\n`);
  const { status, stop } = await launchCodeClash(job.id);
  try {
    const ended = status.then(() => true);
    while (!job.signal.aborted && !(await Promise.race([ended, sleep(POLL_MS, false)]))) await catchUp();
  } finally {
    stop();
  }
  const [exit, played] = [await status, await catchUp()];
  await syncTree(playPath(job.id));
  job.signal.throwIfAborted();
  if (exit === 0 && played) return { tournamentId: played.tournamentId };
  const cause = (await playFailure(job.id)) ?? `It ended with status ${exit}, and its log may say why.`;
  throw new FilmroomError(
    "unavailable",
    `CodeClash stopped after ${played?.finished ?? 0} of ${request.rounds} rounds. ${cause}`,
  );
});

/** CodeClash cannot resume, and restarting it would spend money again without being asked to. */
function keptAfterRestart(played: PlayProgress | null, rounds: number): { tournamentId: string } {
  if (played?.finished === rounds) return { tournamentId: played.tournamentId };
  throw new FilmroomError(
    "unavailable",
    `Filmroom stopped after ${played?.finished ?? 0} of ${rounds} rounds, and CodeClash with it. Those rounds are kept.`,
  );
}

async function importFinished(request: PlayRequest, job: JobContext): Promise<PlayProgress | null> {
  const played = await readPlayProgress(job.id);
  if (!played || played.finished <= job.progress.done) return played;
  const files = await finishedFiles(played, job.progress.done);
  // The job's signal is not passed on, so that a finished round is stored even while the job is being cancelled.
  const { failed } = await importFiles(files, { name: playCollection(request), jobId: job.id });
  const complaints = failed.map(({ file, reason }) => `Filmroom could not import ${file}: ${reason}\n`);
  await writeFile(playPath(job.id, "log.txt"), complaints.join(""), { flag: "a" });
  job.progress.done = played.finished;
  return played;
}
