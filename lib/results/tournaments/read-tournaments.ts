import { db } from "../../platform/db/client";
import type { Prisma } from "../../platform/db/generated/client";
import { FilmroomError } from "../../platform/errors";
import { loadMerges } from "./model-names";
import { isAbnormal, modelName, type Tournament } from "./tournament";

export interface TournamentFilter {
  collection?: string;
  arena?: string;
}

export function listTournaments({ collection, arena }: TournamentFilter = {}): Promise<Tournament[]> {
  return loadTournaments({
    arena,
    ...(collection && { collections: { some: { collection: { name: collection } } } }),
  });
}

/** Without any, pages leave out what only CodeClash has. */
export async function tournamentsExist(): Promise<boolean> {
  return (await db().tournament.findFirst({ select: { id: true } })) !== null;
}

export async function getTournament(id: string): Promise<Tournament> {
  const [tournament] = await loadTournaments({ id });
  if (!tournament) throw new FilmroomError("not-found", `There is no tournament ${id}.`);
  return tournament;
}

async function loadTournaments(where: Prisma.TournamentWhereInput): Promise<Tournament[]> {
  const [rows, merged] = await Promise.all([
    db().tournament.findMany({
      where,
      orderBy: [{ importedAt: "desc" }, { name: "asc" }],
      include: {
        players: { orderBy: { position: "asc" } },
        rounds: { where: { number: { gt: 0 } }, orderBy: { number: "asc" }, include: { scores: true } },
      },
    }),
    loadMerges(),
  ]);
  return rows.map(({ id, name, arena, source, heldOut, gamesPerRound, plannedRounds, players, rounds }) => ({
    ...{ id, name, arena, source, heldOut },
    unplayed: Math.max(0, (plannedRounds ?? 0) - rounds.length),
    players: players.map((player) => {
      const ownModel = player.countsAs ?? modelName(player.model ?? player.name);
      return { name: player.name, ownModel, model: merged.get(ownModel) ?? ownModel };
    }),
    rounds: rounds.map(({ number, winner, draws, note, scores }) => ({
      ...{ number, winner, draws, note },
      scores: players.flatMap((player) => scores.filter((score) => score.player === player.name)),
      isAbnormal: isAbnormal({ scores, draws }, gamesPerRound),
    })),
  }));
}
