import { formatCount } from "@/lib/platform/text/plural";
import type { RoundView } from "@/lib/trajectory/load-round";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";
import { CodeDiff } from "./code-diff";

export function RoundCard({ round: { round, player, result, diff } }: { round: RoundView }) {
  return (
    <Card aria-label="Round" className="divide-y overflow-hidden">
      <CardTitle title={`Round ${round}`}>
        {result ? "The games played after these edits" : "Its games were not played"}
      </CardTitle>
      {result && (
        <ul className="space-y-1 px-3 py-2 tabular-nums">
          {result.scores.map((score) => (
            <li key={score.player}>
              <div className="flex items-center gap-2">
                <span className={score.player === player ? "truncate font-semibold" : "truncate"}>
                  {score.player}
                </span>
                {score.player === result.winner && <Badge tone="good">Winner</Badge>}
                {!score.validSubmission && <Badge tone="bad">Invalid</Badge>}
                <span className="ml-auto">{formatCount(score.points)}</span>
              </div>
              {score.invalidReason && (
                <p className="line-clamp-4 text-xs wrap-anywhere text-bad">{score.invalidReason}</p>
              )}
            </li>
          ))}
          {result.draws > 0 && (
            <li className="flex justify-between text-muted">
              <span>Draws</span> {formatCount(result.draws)}
            </li>
          )}
        </ul>
      )}
      <CodeDiff diff={diff} />
    </Card>
  );
}
