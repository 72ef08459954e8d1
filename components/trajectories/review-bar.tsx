import { formatCount } from "@/lib/platform/text/plural";
import { rewrittenCount, type TurnCounts } from "@/lib/trajectory/model/status";

const SEGMENTS = [
  ["approved", "bg-solid-good"],
  ["rejected", "bg-solid-bad"],
  ["disputed", "bg-warn"],
  ["pending", "bg-accent/20"],
] as const;

/** How far review has got with the turns that can be rewritten. */
export function ReviewBar({
  counts,
}: {
  counts: TurnCounts & { excludedBy?: string | null; audited?: number };
}) {
  if (counts.excludedBy) return <span className="text-xs text-bad">Excluded by {counts.excludedBy}</span>;
  const rewritten = rewrittenCount(counts);
  const total = rewritten + counts.unwritten;
  if (total === 0) return <span className="text-xs text-muted">Nothing ran</span>;
  const detail = `${SEGMENTS.map(([status]) => `${counts[status]} ${status}`).join(", ")}, ${counts.unwritten} not rewritten. Approved in bulk: ${counts.bulk}`;
  return (
    <div className="flex items-center gap-2" title={detail}>
      <div
        role="img"
        aria-label={detail}
        className="flex h-1.5 min-w-14 flex-1 overflow-hidden rounded-full bg-hover"
      >
        {SEGMENTS.map(([status, color]) => (
          <div key={status} className={color} style={{ width: `${(100 * counts[status]) / total}%` }} />
        ))}
      </div>
      <span className="min-w-20 text-xs whitespace-nowrap text-muted tabular-nums">
        {rewritten === 0
          ? "Not rewritten"
          : `${formatCount(rewritten - counts.pending)}/${formatCount(total)} reviewed${counts.bulk > 0 ? `, ${formatCount(counts.bulk)} in bulk` : ""}`}
        {!!counts.audited && <span className="block">{formatCount(counts.audited)} spot-checked</span>}
      </span>
    </div>
  );
}
