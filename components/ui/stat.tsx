import clsx from "clsx";
import { formatCount } from "@/lib/platform/text/plural";

export function Stats({ stats, className }: { stats: [label: string, count: number][]; className?: string }) {
  return (
    <dl className={clsx("flex flex-wrap gap-x-8 gap-y-3", className)}>
      {stats.map(([label, count]) => (
        <div key={label}>
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="text-base font-semibold tabular-nums">{formatCount(count)}</dd>
        </div>
      ))}
    </dl>
  );
}
