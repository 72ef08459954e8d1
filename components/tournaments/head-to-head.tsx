import clsx from "clsx";
import {
  briefMatchup,
  formatCounts,
  formatP,
  formatShare,
  interpretMatchup,
} from "@/lib/results/tournaments/describe-results";
import type { Standings } from "@/lib/results/tournaments/standings";
import { SIGNIFICANCE_LEVEL } from "@/lib/stats/sign-test";
import { href } from "../helpers/href";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Table } from "../ui/table";

export function HeadToHead({ standings: { matrices, pairs } }: { standings: Standings }) {
  if (matrices.length === 0) return null;
  return (
    <Card aria-label="Head to head">
      <CardTitle title="Head to head">
        The row’s rounds won, lost and tied against the column, and its non-tie win rate with a 95% interval.
        Only statistically significant results are coloured
      </CardTitle>
      {matrices.map((models, at) => (
        <Table key={at} label={`Pairs in group ${at + 1}`} headings={["Model", ...models]}>
          {models.map((model) => (
            <tr key={model}>
              <th scope="row" className="w-56 font-medium">
                {model}
              </th>
              {models.map((opponent) => {
                const pair = pairs.find(({ one, other }) => one === model && other === opponent);
                return pair ? (
                  <Cell key={opponent} pair={pair} />
                ) : (
                  <td key={opponent} className={clsx("border-l", model === opponent && "bg-sunken")} />
                );
              })}
            </tr>
          ))}
        </Table>
      ))}
    </Card>
  );
}

function Cell({ pair }: { pair: Standings["pairs"][number] }) {
  const { one, other, rounds, tournaments } = pair;
  const isSeveral = tournaments.rate.of + tournaments.ties > 1;
  const tone =
    tournaments.p < SIGNIFICANCE_LEVEL &&
    (tournaments.wins > tournaments.losses ? "bg-good-soft" : "bg-bad-soft");
  return (
    <td className={clsx("border-l align-top whitespace-nowrap tabular-nums", tone)}>
      <Link
        title={interpretMatchup(pair, one, other)}
        className="grid text-xs hover:underline"
        href={href("/tournaments/compare", { student: one, base: other })}
      >
        <span className="text-sm font-semibold">{formatCounts(rounds)}</span>
        <span>{formatShare(rounds.rate)}</span>
        <span>
          {isSeveral
            ? `Tournaments ${formatCounts(tournaments)}, p ${formatP(tournaments.p)}`
            : `p ${formatP(rounds.p)}`}
        </span>
        <span className="wrap-anywhere whitespace-normal">{briefMatchup(pair, one, other)}</span>
      </Link>
    </td>
  );
}
