import { db } from "../../platform/db/client";
import { currentName } from "../../platform/db/collection-names";
import { FilmroomError } from "../../platform/errors";
import { createJob, type JobRunner } from "../../platform/jobs/queue";
import { getRun } from "../../training/read-runs";
import { codeClashConfig } from "./config";
import { checkServers } from "./players";
import { playCollection, playJob, type PlayRequest } from "./request";
import { missingPrograms } from "./requirements";

export async function startPlay(input: PlayRequest, runner: JobRunner): Promise<string> {
  // A request that could be played nowhere is refused for that, before what this machine lacks.
  await codeClashConfig(input, Infinity);
  const missing = await missingPrograms();
  if (missing.length > 0)
    throw new FilmroomError(
      "unavailable",
      `${missing.join(" ")} To play on another machine, download the config and play.py, or save them with --save.`,
    );
  await codeClashConfig(input, await checkServers(await getRun(input.runId), input));
  const title = `Play run ${input.runId} against ${input.opponent === "self" ? "itself" : input.opponent === "base" ? "its base" : input.opponent}`;
  return db().$transaction((tx) => createJob(tx, playJob, { title, input, runner }));
}

/** The current name of the collection that a job's rounds went into. */
export async function playedCollection(request: PlayRequest, jobId: string): Promise<string> {
  const { collectionId } = await db().job.findUniqueOrThrow({ where: { id: jobId } });
  return currentName(playCollection(request), collectionId);
}
