import { refreshDerived } from "../../checks/refresh-derived";
import { db } from "../../platform/db/client";
import { FilmroomError } from "../../platform/errors";
import { handle } from "../../platform/jobs/job-type";
import { matchReports } from "../outcomes/match-reports";
import { compareNewRuns } from "../same-run/compare-new";
import { markStored } from "../same-run/mark-stored";
import { Rereader } from "./rereader";
import { countReadByOlderReaders, READ_BY_OLDER_READERS, rereadJob } from "./start-reread";

const BATCH = 100;

export const rereadHandler = handle(rereadJob, async (_, { id: jobId, signal, progress }) => {
  await requireNoOtherJob(jobId);
  const rereader = new Rereader();
  if (progress.total > 0) await rereader.listWorkSetAside();
  Object.assign(progress, { done: 0, failed: 0, total: await countReadByOlderReaders() });
  try {
    await markStored(signal);
    for (let after = 0; ;) {
      const batch = await db().trajectory.findMany({
        where: { ...READ_BY_OLDER_READERS, position: { gt: after } },
        select: { id: true, position: true },
        orderBy: { position: "asc" },
        take: BATCH,
      });
      if (batch.length === 0) return rereader.report;
      for (const { id, position } of batch) {
        signal.throwIfAborted();
        progress[(await rereader.reread(id)) ? "done" : "failed"]++;
        after = position;
      }
    }
  } finally {
    await compareNewRuns();
    await matchReports();
    await refreshDerived();
  }
});

/** Those jobs hold turns by number, and the numbers may shift. */
async function requireNoOtherJob(jobId: string): Promise<void> {
  const busy = await db().job.findFirst({
    where: {
      id: { not: jobId },
      kind: { notIn: ["train", "play", "index"] },
      status: "running",
      leaseUntil: { gt: new Date() },
    },
  });
  if (busy)
    throw new FilmroomError(
      "conflict",
      `"${busy.title}" is still running. Let it finish, or pause it, and start again.`,
    );
}
