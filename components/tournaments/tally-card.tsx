import {
  formatP,
  formatShare,
  describeTournamentsNeeded,
  interpretTournament,
} from "@/lib/results/tournaments/describe-results";
import { matchupOf } from "@/lib/results/tournaments/matchup";
import { COUNTING_LABELS, COUNTINGS, type Tournament } from "@/lib/results/tournaments/tournament";
import { playerResults, playerWinRecord } from "@/lib/results/tournaments/win-record";
import { href } from "../helpers/href";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";

export function TallyCard({ tournament, side }: { tournament: Tournament; side: string }) {
  const { id, players } = tournament;
  return (
    <Card aria-label="Tally">
      <CardTitle title={`Rounds, from ${side}’s side`}>
        {players.length > 2 && `By chance, each of ${players.length} players would take an equal share`}
        <span className="ml-auto flex gap-3">
          {players
            .filter(({ name }) => name !== side)
            .map(({ name }) => (
              <Link key={name} className="link" href={href(`/tournaments/${id}`, { player: name })}>
                From {name}’s
              </Link>
            ))}
        </span>
      </CardTitle>
      <Table
        label="Wins, losses and ties"
        headings={["Counted", "Win", "Loss", "Tie", "p", "Non-tie win rate (95%)", "Reading"]}
      >
        {COUNTINGS.map((counting) => {
          const tally = playerWinRecord(tournament, side, counting);
          return (
            <tr key={counting} className="align-top tabular-nums *:not-last:whitespace-nowrap">
              <td>{COUNTING_LABELS[counting]}</td>
              <td className="font-semibold">{tally.wins}</td>
              <td className="font-semibold">{tally.losses}</td>
              <td className="font-semibold">{tally.ties}</td>
              <td>{formatP(tally.p)}</td>
              <td>{formatShare(tally.rate)}</td>
              <td>{interpretTournament(tournament, counting)}</td>
            </tr>
          );
        })}
      </Table>
      {players.length === 2 && (
        <p className="border-t px-3 py-2 text-muted empty:hidden">
          {describeTournamentsNeeded(matchupOf([playerResults(tournament, side, "normal")]))}
        </p>
      )}
    </Card>
  );
}
