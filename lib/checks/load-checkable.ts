import { loadBehavior } from "../behavior/read-behavior";
import { db } from "../platform/db/client";
import { getTrajectory } from "../trajectory/list-trajectories";
import { loadTranscript, type StoredTranscript } from "../trajectory/load-transcript";
import type { TrajectoryRow } from "../trajectory/trajectory-row";
import { momentsOf, type Game, type Moment } from "./record/moment";

export interface Checkable {
  trajectoryId: string;
  row: TrajectoryRow;
  transcript: StoredTranscript;
  momentAt: (turnIndex: number) => Moment;
}

/** All that the checks need of a trajectory. Load it before the transaction that saves a rewrite. */
export async function loadCheckable(trajectoryId: string): Promise<Checkable> {
  const [row, transcript, behavior] = await Promise.all([
    getTrajectory(trajectoryId),
    loadTranscript(trajectoryId),
    loadBehavior(trajectoryId),
  ]);
  const momentAt = momentsOf({
    ...transcript,
    behavior,
    stepLimit: row.stepLimit,
    game: await loadGame(row),
  });
  return { trajectoryId, row, transcript, momentAt };
}

async function loadGame({ tournamentId, round, player }: TrajectoryRow): Promise<Game | null> {
  if (!tournamentId || round === null || !player) return null;
  const rounds = await db().round.findMany({ where: { tournamentId, number: { lt: round } } });
  return { player, round, winners: new Map(rounds.map(({ number, winner }) => [number, winner])) };
}
