import { db, type Db } from "../platform/db/client";
import { hashOf, idFrom } from "../platform/hash";
import { executed } from "../trajectory/turn";
import type { ParsedTrajectory } from "./formats/format";
import { contentHashOf } from "./identity";
import { packSource } from "./source-record";

export interface IncomingTrajectory {
  run: ParsedTrajectory;
  name: string;
  path: string;
  document: unknown;
  seat: { tournamentId: string; player: string; round: number; model: string | null } | null;
}

interface Identified extends IncomingTrajectory {
  id: string;
  contentHash: string;
}

/** Stores whole trajectories or none, and gives back the ones that were new. All of them join the collection. */
export async function storeTrajectories(
  batch: IncomingTrajectory[],
  collectionId: number,
): Promise<IncomingTrajectory[]> {
  const all = batch.map((incoming): Identified => {
    const contentHash = contentHashOf(incoming.run);
    return { ...incoming, contentHash, id: idFrom(contentHash) };
  });
  const distinct = all.filter(({ id }, position) => all.findIndex((other) => other.id === id) === position);

  return db().$transaction(async (tx) => {
    // The insert itself decides what is new, so that two imports at once cannot both think so.
    const inserted = await tx.trajectory.createManyAndReturn({
      data: distinct.map(toRow),
      skipDuplicates: true,
      select: { id: true },
    });
    const fresh = distinct.filter(({ id }) => inserted.some((row) => row.id === id));
    if (fresh.length > 0) await insertText(tx, fresh);
    for (const known of all.filter((incoming) => !fresh.includes(incoming))) await seatIfUnseated(tx, known);
    await tx.collectionTrajectory.createMany({
      data: distinct.map(({ id }) => ({ collectionId, trajectoryId: id })),
      skipDuplicates: true,
    });
    return fresh;
  });
}

function toRow({ id, run, name, path, seat }: Identified) {
  const { format, cost, stepLimit, exitStatus, outcome, turns } = run;
  return {
    ...{ id, name, source: path, format, cost, stepLimit, exitStatus, outcome },
    ...{ tournamentId: seat?.tournamentId, player: seat?.player, round: seat?.round },
    model: run.model ?? seat?.model,
    taskHash: idFrom(hashOf(run.task)),
    turnCount: turns.length,
    unwrittenCount: turns.filter(executed).length,
  };
}

async function insertText(tx: Db, fresh: Identified[]): Promise<void> {
  await tx.trajectoryText.createMany({
    data: fresh.map(({ id, run: { system, task, tools, closing, submission } }) => {
      return { trajectoryId: id, system, task, tools: tools && JSON.stringify(tools), closing, submission };
    }),
  });
  await tx.source.createMany({
    data: fresh.map(({ id, contentHash, path, run, document }) => {
      return { contentHash, trajectoryId: id, path, format: run.format, gzip: packSource(document) };
    }),
  });
  const turns = fresh.flatMap(({ id, run }) => run.turns.map((turn) => ({ ...turn, trajectoryId: id })));
  await tx.turn.createMany({ data: turns });
  await tx.turnState.createMany({
    data: turns.map((turn) => ({
      trajectoryId: turn.trajectoryId,
      turnIndex: turn.index,
      status: executed(turn) ? "unwritten" : "idle",
    })),
  });
}

/** A round that was first imported alone joins its tournament when that arrives. */
async function seatIfUnseated(tx: Db, { id, name, seat }: Identified): Promise<void> {
  if (!seat) return;
  const { tournamentId, player, round } = seat;
  await tx.trajectory.updateMany({
    where: { id, tournamentId: null },
    data: { name, tournamentId, player, round },
  });
}
