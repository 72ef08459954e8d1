import { db } from "../platform/db/client";
import { handle } from "../platform/jobs/job-type";
import { loadTranscript } from "../trajectory/load-transcript";
import { countStaleScores } from "./read-behavior";
import { rescoreJob } from "./rescore-request";
import { loadScoring, scoringStamp } from "./settings";
import { replaceBehavior, scoreTranscript } from "./store-behavior";

const BATCH = 50;

export const rescoreHandler = handle(rescoreJob, async (_, { signal, progress }) => {
  for (;;) {
    // Read again for each batch, so that two changes in quick succession end in the second.
    const scoring = await loadScoring();
    progress.total = progress.done + (await countStaleScores());
    const stale = await db().trajectory.findMany({
      where: { scoredWith: { not: scoringStamp(scoring) } },
      select: { id: true, arena: true, format: true },
      take: BATCH,
    });
    if (stale.length === 0) return { rescored: progress.done };
    for (const { id, ...source } of stale) {
      signal.throwIfAborted();
      const scored = scoreTranscript(await loadTranscript(id), source, scoring);
      await db().$transaction((tx) => replaceBehavior(tx, id, scored));
      progress.done++;
    }
  }
});
