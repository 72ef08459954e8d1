import { db } from "../platform/db/client";
import { hashOf } from "../platform/hash";
import type { ParsedTournament } from "./codeclash/metadata";
import { packSource } from "./source-record";

interface IncomingTournament {
  tournament: ParsedTournament;
  path: string;
  document: unknown;
}

/** Adds the tournament, or the rounds that it has played since the last import. True if it is new. */
export function storeTournament(
  { tournament, path, document }: IncomingTournament,
  collectionId: number,
): Promise<boolean> {
  const { id: tournamentId, name, arena, gamesPerRound, players, rounds } = tournament;
  const skipDuplicates = true;
  return db().$transaction(async (tx) => {
    const { count } = await tx.tournament.createMany({
      data: { id: tournamentId, name, arena, gamesPerRound, source: path },
      skipDuplicates,
    });
    await tx.player.createMany({
      data: players.map((player, position) => ({ ...player, position, tournamentId })),
      skipDuplicates,
    });
    await tx.round.createMany({
      data: rounds.map(({ number, winner, draws }) => ({ tournamentId, number, winner, draws })),
      skipDuplicates,
    });
    await tx.score.createMany({
      data: rounds.flatMap(({ number, scores }) =>
        scores.map((score) => ({ ...score, tournamentId, roundNumber: number })),
      ),
      skipDuplicates,
    });
    await tx.source.createMany({
      data: {
        contentHash: hashOf(tournament),
        tournamentId,
        path,
        format: "codeclash-metadata",
        gzip: packSource(document),
      },
      skipDuplicates,
    });
    await tx.collectionTournament.createMany({ data: { collectionId, tournamentId }, skipDuplicates });
    return count > 0;
  });
}

export async function storeCodeChange(change: {
  tournamentId: string;
  round: number;
  player: string;
  diff: string;
}): Promise<void> {
  await db().codeChange.createMany({ data: change, skipDuplicates: true });
}

/** Trajectory N is judged by round N, the games played after its edits. */
export async function applyRoundResults(tournamentIds: string[]): Promise<void> {
  await db().$executeRaw`
    UPDATE "Trajectory" t SET "invalidSubmission" = NOT s."validSubmission",
      outcome = (CASE WHEN r.winner IS NULL THEN 'tied' WHEN r.winner = t.player THEN 'won' ELSE 'lost' END)::"Outcome"
    FROM "Round" r JOIN "Score" s ON s."tournamentId" = r."tournamentId" AND s."roundNumber" = r.number
    WHERE t."tournamentId" = ANY(${tournamentIds}::text[]) AND t.outcome IS NULL
      AND r."tournamentId" = t."tournamentId" AND r.number = t.round AND s.player = t.player`;
}
