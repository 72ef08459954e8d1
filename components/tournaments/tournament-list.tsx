import {
  briefTournament,
  formatCounts,
  formatP,
  formatShare,
} from "@/lib/results/tournaments/describe-results";
import { bothWays, type Tournament } from "@/lib/results/tournaments/tournament";
import { playerWinRecord } from "@/lib/results/tournaments/win-record";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";

const HEADINGS = [
  "Tournament",
  "Players",
  "Reading",
  "Win",
  "Loss",
  "Tie",
  "Abnormal",
  "p",
  "Non-tie win rate (95%)",
  "With abnormal rounds",
];

export function TournamentList({ tournaments }: { tournaments: Tournament[] }) {
  return (
    <Card>
      <CardTitle title="Rounds, from the first player’s side">
        In an abnormal round, a submission was invalid or every game had the same result. p is the sign test,
        which is optimistic
      </CardTitle>
      <Table label="Tournaments" headings={HEADINGS}>
        {tournaments.map((tournament) => {
          const { id, name, players, rounds } = tournament;
          const { normal, all } = bothWays((counting) =>
            playerWinRecord(tournament, players[0]?.name ?? "", counting),
          );
          return (
            <tr key={id} className="tabular-nums">
              <td className="min-w-52">
                <Link className="wrap-anywhere link" href={`/tournaments/${id}`}>
                  {name}
                </Link>
                {tournament.unplayed > 0 && (
                  <Badge tone="warn" className="ml-2">
                    Unfinished
                  </Badge>
                )}
              </td>
              <td>{players.map((player) => player.name).join(" v ")}</td>
              <td className="min-w-44 wrap-anywhere">{briefTournament(tournament)}</td>
              <td>{normal.wins}</td>
              <td>{normal.losses}</td>
              <td>{normal.ties}</td>
              <td>{rounds.filter(({ isAbnormal }) => isAbnormal).length}</td>
              <td>{formatP(normal.p)}</td>
              <td className="whitespace-nowrap">{formatShare(normal.rate)}</td>
              <td className="whitespace-nowrap text-muted">
                {formatCounts(all)}, p {formatP(all.p)}
              </td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}
