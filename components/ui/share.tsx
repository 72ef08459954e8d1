import { percent, percentInterval } from "@/lib/platform/text/percent";
import { formatCount } from "@/lib/platform/text/plural";
import type { Share } from "@/lib/stats/binomial";

/** A percentage, always shown with its counts and its 95% interval. */
export function ShareFigure({
  share: { count, of, low, high },
  none = "–",
}: {
  share: Share;
  none?: string;
}) {
  if (of === 0) return <span className="text-muted">{none}</span>;
  return (
    <span className="inline-grid whitespace-nowrap tabular-nums">
      <span className="font-medium">{percent(count / of)}</span>
      <span className="text-xs text-muted">
        {formatCount(count)} of {formatCount(of)} · {percentInterval({ low, high })}
      </span>
    </span>
  );
}
