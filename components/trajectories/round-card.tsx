import { formatCount } from "@/lib/platform/text/plural";
import type { RoundView } from "@/lib/trajectory/load-round";
import { Fold } from "../turn/fold";
import { visible } from "../turn/terminal-text";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";

const LINE_STYLES: [RegExp, string][] = [
  [/^diff --git/, "bg-hover font-semibold"],
  [/^(\+\+\+ |--- |@@|index |new file|deleted file)/, "text-muted"],
  [/^\+/, "bg-good-soft"],
  [/^-/, "bg-bad-soft"],
];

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
      {diff ? (
        <Fold height="max-h-72" label="Unfold the code diff">
          <pre className="text-[11px] leading-[1.6] verbatim">
            {visible(diff)
              .trimEnd()
              .split("\n")
              .map((line, position) => (
                <span
                  key={position}
                  className={`block min-h-lh px-3 ${LINE_STYLES.find(([pattern]) => pattern.test(line))?.[1] ?? ""}`}
                >
                  {line}
                </span>
              ))}
          </pre>
        </Fold>
      ) : (
        <p className="px-3 py-2 text-xs text-muted">
          {diff === null ? "No code diff was imported." : "The code did not change."}
        </p>
      )}
    </Card>
  );
}
