import { isDeepStrictEqual } from "node:util";
import { loadScoring } from "../../behavior/settings";
import { scoreTranscript } from "../../behavior/store-behavior";
import { db } from "../../platform/db/client";
import { idFrom } from "../../platform/hash";
import { changeTurns } from "../../turns/change-turns";
import { setCurrentVersion } from "../../turns/turn-state";
import { emptyReport } from "../import-report";
import { shareCollections } from "../store/duplicates";
import { prepare, trajectoryRow } from "../store/prepare-run";
import { readSources, type StoredRun } from "../store/read-stored";
import { areTwoRuns, attachRewrites } from "../store/rewritten-copies";
import { storeTrajectory } from "../store/store-trajectories";

/** Makes trajectories of the runs that were taken for rewritten copies of this one, and returns their ids. */
export async function separateMergedRuns(id: string, own: StoredRun): Promise<string[]> {
  const others = await db().source.findMany({
    where: { trajectoryId: id, contentHash: { not: own.sourceHash } },
  });
  const merged = (await readSources(id, others)).filter(
    (other) =>
      other.rewrites.length > 0 && other.run.turns.length === own.run.turns.length && areTwoRuns(other, own),
  );
  const ids: string[] = [];
  for (const other of merged) {
    const { parsed, path, document } = other.print;
    const prepared = prepare(parsed, { path, document, line: 1, tournamentRound: null });
    const scored = scoreTranscript(prepared.run, trajectoryRow(prepared), await loadScoring());
    const { collectionId } = await db().collectionTrajectory.findFirstOrThrow({
      where: { trajectoryId: id },
      orderBy: { isChosen: "asc" },
    });
    const otherId = idFrom(prepared.contentHash);
    await storeTrajectory({ ...prepared, scored }, collectionId);
    await attachRewrites(otherId, prepared, emptyReport(""));
    await changeTurns(id, async (tx) => {
      await shareCollections(tx, id, otherId);
      await tx.source.update({ where: { contentHash: other.sourceHash }, data: { trajectoryId: otherId } });
      // Its reasoning had become this run's current rewrite. One that a person has reviewed since stays.
      for (const { turn, text } of other.rewrites) {
        const where = { trajectoryId: id, turnIndex: turn.index };
        const state = await tx.turnState.findFirst({
          where: { ...where, status: "pending", origin: "imported" },
        });
        const taken =
          state?.version &&
          (await tx.rewrite.findFirst({ where: { ...where, ...text, version: state.version } }));
        const isOwnToo = own.rewrites.some(
          (one) => one.turn.index === turn.index && isDeepStrictEqual(one.text, text),
        );
        if (!taken || isOwnToo) continue;
        const earlier = taken.replaces
          ? await tx.rewrite.findFirst({ where: { ...where, version: taken.replaces } })
          : null;
        await setCurrentVersion(tx, where, earlier);
      }
    });
    ids.push(otherId);
  }
  return ids;
}
