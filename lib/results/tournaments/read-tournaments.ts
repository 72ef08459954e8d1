import { db } from "../../platform/db/client";
import type { Prisma } from "../../platform/db/generated/client";
import { FilmroomError } from "../../platform/errors";
import { listMerges, loadMerges } from "./model-names";
import {
  inEveryExperiment,
  inExperiment,
  isAbnormal,
  isOfLabel,
  modelName,
  type Tournament,
} from "./tournament";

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
  const [rows, merged, shared] = await Promise.all([
    db().tournament.findMany({
      where,
      orderBy: [{ importedAt: "desc" }, { name: "asc" }],
      include: {
        players: { orderBy: { position: "asc" } },
        rounds: { where: { number: { gt: 0 } }, orderBy: { number: "asc" }, include: { scores: true } },
      },
    }),
    loadMerges(),
    sharedLabels(),
  ]);
  return rows.map(({ id, name, arena, source, heldOut, gamesPerRound, plannedRounds, players, rounds }) => ({
    ...{ id, name, arena, source, heldOut },
    unplayed: Math.max(0, (plannedRounds ?? 0) - rounds.length),
    players: players.map((player) => {
      const label = labelOf(player);
      const isFromTable = gamesPerRound === null && plannedRounds === null;
      const sharedLabel = isFromTable && !player.countsAs && shared.has(label) ? label : null;
      const apart = inExperiment(label, name);
      const ownModel = player.countsAs ?? (sharedLabel || merged.has(apart) ? apart : label);
      return { name: player.name, ownModel, sharedLabel, model: merged.get(ownModel) ?? ownModel };
    }),
    rounds: rounds.map(({ number, winner, draws, note, scores }) => ({
      ...{ number, winner, draws, note },
      scores: players.flatMap((player) => scores.filter((score) => score.player === player.name)),
      isAbnormal: isAbnormal({ scores, draws }, gamesPerRound),
    })),
  }));
}

const labelOf = ({ name, model }: { name: string; model: string | null }): string => modelName(model ?? name);

/**
 * A label such as "SFT" is often another model in each experiment of a score table. Merging it with another name, in
 * either direction, or linking it to a training run, says that it is one.
 */
async function sharedLabels(): Promise<Set<string>> {
  const [players, links, merges] = await Promise.all([
    db().player.findMany({
      where: { tournament: { gamesPerRound: null, plannedRounds: null } },
      select: { name: true, model: true, tournamentId: true },
    }),
    db().modelRun.findMany({ select: { name: true } }),
    listMerges(),
  ]);
  const [first, shared] = [new Map<string, string>(), new Set<string>()];
  for (const player of players) {
    const label = labelOf(player);
    if (!first.has(label)) first.set(label, player.tournamentId);
    else if (first.get(label) !== player.tournamentId) shared.add(label);
  }
  const isOneModel = (label: string): boolean =>
    merges.has(label) ||
    merges.has(inEveryExperiment(label)) ||
    [...merges].some(([name, into]) => into === label && !isOfLabel(name, label)) ||
    links.some(({ name }) => name === label);
  return new Set([...shared].filter((label) => !isOneModel(label)));
}
