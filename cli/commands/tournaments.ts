import type { Command } from "commander";
import {
  briefTournament,
  formatCounts,
  formatP,
  formatShare,
} from "@/lib/results/tournaments/describe-results";
import { listTournaments } from "@/lib/results/tournaments/read-tournaments";
import { bothWays } from "@/lib/results/tournaments/tournament";
import { playerWinRecord } from "@/lib/results/tournaments/win-record";
import { requireKnownNames } from "@/lib/trajectory/selection/known-names";
import { collectionOption } from "../options";
import { print, table } from "../output";
import { withDatabase } from "../run";

export function tournaments(program: Command): void {
  program
    .command("tournaments")
    .description("list the tournaments, each from its first player's side")
    .addOption(collectionOption())
    .action(({ collection }: { collection?: string }) =>
      withDatabase(async () => {
        await requireKnownNames({ collection });
        const tallied = (await listTournaments({ collection })).map((tournament) => {
          const { id, name, arena, rounds } = tournament;
          const players = tournament.players.map((player) => player.name);
          const abnormal = rounds.filter(({ isAbnormal }) => isAbnormal).length;
          return {
            id,
            name,
            arena,
            players,
            abnormal,
            reading: briefTournament(tournament),
            ...bothWays((counting) => playerWinRecord(tournament, players[0] ?? "", counting)),
          };
        });
        const rows = tallied.map(({ name, players, abnormal, reading, normal, all }) => [
          ...[name, players.join(" v "), formatCounts(normal), `${abnormal}`, formatCounts(all)],
          ...[formatShare(normal.rate), formatP(normal.p), reading],
        ]);
        print(
          tallied.map(({ normal, all, ...tournament }) => ({ ...tournament, ...normal, withAbnormal: all })),
          () =>
            table([
              ["NAME", "PLAYERS", "W–L–T", "ABNORMAL", "WITH THOSE", "WIN RATE (95%)", "P", "READING"],
              ...rows,
            ]),
        );
      }),
    );
}
