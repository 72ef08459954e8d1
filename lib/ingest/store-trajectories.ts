import { loadScoring } from "../behavior/settings";
import { insertTurnBehavior, scoreTranscript } from "../behavior/store-behavior";
import { db, type Db } from "../platform/db/client";
import { idFrom } from "../platform/hash";
import { addSearchEntries, transcriptEntries } from "../trajectory/search";
import { executed } from "../trajectory/turn";
import { trajectoryRow, type Incoming } from "./incoming";

/** Stores whole trajectories or none, and gives back the ones that were new. All of them join the collection. */
export async function storeTrajectories(batch: Incoming[], collectionId: number): Promise<Incoming[]> {
  const scoring = await loadScoring();
  const distinct = batch
    .filter(
      (one, position) => batch.findIndex(({ contentHash }) => contentHash === one.contentHash) === position,
    )
    .map((one) => {
      const row = trajectoryRow(one);
      return { ...one, id: row.id, row, scored: scoreTranscript(one.run, row, scoring) };
    });
  return db().$transaction(async (tx) => {
    // The insert itself decides what is new, so that two imports at once cannot both think so.
    const inserted = await tx.trajectory.createManyAndReturn({
      data: distinct.map(({ row, scored, run }) => ({
        ...row,
        ...scored.columns,
        unwrittenCount: run.turns.filter(executed).length,
      })),
      skipDuplicates: true,
      select: { id: true },
    });
    const fresh = distinct.filter((one) => inserted.some(({ id }) => id === one.id));
    if (fresh.length > 0) {
      await insertText(tx, fresh);
      await insertTurnBehavior(tx, fresh);
      await addSearchEntries(
        tx,
        fresh.flatMap(({ id, run }) => transcriptEntries(id, run)),
      );
    }
    await joinKnown(
      tx,
      batch.map((one) => ({ ...one, id: idOf(one) })),
      collectionId,
    );
    return fresh;
  });
}

const idOf = ({ contentHash }: Incoming): string => idFrom(contentHash);

export function textRow({ run: { system, task, tools, closing, submission }, secrets }: Incoming) {
  return { system, task, tools: tools && JSON.stringify(tools), closing, submission, secrets };
}

async function insertText(tx: Db, fresh: Incoming[]): Promise<void> {
  await tx.trajectoryText.createMany({
    data: fresh.map((one) => ({ ...textRow(one), trajectoryId: idOf(one) })),
  });
  const turns = fresh.flatMap((one) => one.run.turns.map((turn) => ({ ...turn, trajectoryId: idOf(one) })));
  await tx.turn.createMany({ data: turns });
  await tx.turnState.createMany({
    data: turns.map((turn) => ({
      trajectoryId: turn.trajectoryId,
      turnIndex: turn.index,
      status: executed(turn) ? "unwritten" : "idle",
    })),
  });
}

/** Ties sources to the stored trajectories that they are of, and puts those in the collection. */
export async function joinKnown(
  tx: Db,
  known: (Incoming & { id: string })[],
  collectionId: number,
): Promise<void> {
  const skipDuplicates = true;
  await tx.source.createMany({
    data: known.map(({ id, contentHash, path, run, gzip }) => ({
      contentHash,
      trajectoryId: id,
      path,
      format: run.format,
      gzip,
    })),
    skipDuplicates,
  });
  await tx.collectionTrajectory.createMany({
    data: known.map(({ id }) => ({ collectionId, trajectoryId: id })),
    skipDuplicates,
  });
  // A run that was first imported alone gets its tournament, or its outcome, when that arrives.
  for (const { id, name, seat, run } of known) {
    if (seat) {
      const { tournamentId, arena, player, round } = seat;
      await tx.trajectory.updateMany({
        where: { id, tournamentId: null },
        data: { name, tournamentId, arena, player, round },
      });
    } else if (run.outcome && run.format === "atif") {
      await tx.trajectory.updateMany({ where: { id, outcome: null }, data: { outcome: run.outcome } });
    }
  }
}
