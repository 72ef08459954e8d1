import clsx from "clsx";
import Link from "next/link";
import { briefReading, formatCounts, formatP, formatShare, readMatchup } from "@/lib/tournaments/reading";
import type { Standings } from "@/lib/tournaments/standings";
import { Card, CardTitle } from "../ui/card";
import { href } from "../ui/href";
import { Table } from "../ui/table";

export function HeadToHead({ standings: { groups, pairs } }: { standings: Standings }) {
  const models = groups
    .flat()
    .map(({ name }) => name)
    .filter((name) => pairs.some(({ one }) => one === name));
  if (models.length === 0) return null;
  return (
    <Card aria-label="Head to head">
      <CardTitle title="Head to head">
        The row’s rounds won, lost and tied against the column, and its non-tie win rate with a 95% interval.
        Open a pair for its reading
      </CardTitle>
      <Table label="Pairs" headings={["Model", ...models]}>
        {models.map((model) => (
          <tr key={model}>
            <th scope="row" className="font-medium">
              {model}
            </th>
            {models.map((opponent) => {
              const pair = pairs.find(({ one, other }) => one === model && other === opponent);
              if (!pair)
                return <td key={opponent} className={clsx("border-l", model === opponent && "bg-sunken")} />;
              const { rounds, tournaments } = pair;
              const isSeveral = tournaments.rate.of + tournaments.ties > 1;
              const tested = isSeveral ? tournaments : rounds;
              return (
                <td
                  key={opponent}
                  className={clsx(
                    "border-l whitespace-nowrap tabular-nums",
                    rounds.rate.low > 0.5 && "bg-good-soft",
                    rounds.rate.high < 0.5 && "bg-bad-soft",
                  )}
                >
                  <Link
                    prefetch={false}
                    title={readMatchup(pair, model, opponent)}
                    className="grid hover:underline"
                    href={href("/tournaments/compare", { student: model, base: opponent })}
                  >
                    <span className="font-semibold">{formatCounts(rounds)}</span>
                    <span className="text-xs">{formatShare(rounds.rate)}</span>
                    <span className="text-xs">
                      {isSeveral && `${formatCounts(tournaments)} in tournaments, `}p {formatP(tested.p)}
                    </span>
                    <span className="sr-only">{briefReading(tested)}</span>
                  </Link>
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
