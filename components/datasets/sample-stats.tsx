import { EXCLUSION_NAMES } from "@/lib/datasets/exclusions";
import type { Histogram, SampleStats } from "@/lib/datasets/manifest";
import { formatCount, plural } from "@/lib/platform/text/plural";
import type { Titles } from "@/lib/trajectory/model/titles";
import { CardTitle } from "../ui/card";
import { TurnGroups } from "./turn-groups";

export function Histograms({
  shape: { lengths, weights },
  isEstimate,
}: {
  shape: SampleStats;
  isEstimate: boolean;
}) {
  if (lengths.length === 0) return null;
  return (
    <div className="grid auto-cols-fr grid-flow-col gap-6 px-3 last:pb-3">
      <Bars
        title={`Samples by ${isEstimate ? "estimated " : ""}tokens`}
        bins={lengths}
        format={(tokens) => formatCount(Math.round(tokens))}
      />
      {weights.length > 1 && (
        <Bars title="Samples by weight" bins={weights} format={(weight) => weight.toFixed(2)} />
      )}
    </div>
  );
}

function Bars({
  title,
  bins,
  format,
}: {
  title: string;
  bins: Histogram;
  format: (value: number) => string;
}) {
  const tallest = Math.max(...bins.map(({ count }) => count));
  const said = bins.map(
    ({ from, to, count }) => `${format(from)} to ${format(to)}: ${plural(count, "sample")}`,
  );
  const [least, most] = [format(bins[0]?.from ?? 0), format(bins.at(-1)?.to ?? 0)];
  return (
    <figure className="text-xs text-muted">
      <figcaption>{title}</figcaption>
      <div
        role="img"
        aria-label={said.join("; ")}
        className="mt-1 flex h-14 items-end justify-center gap-0.5 border-b"
      >
        {bins.map(({ count }, at) => (
          <div
            key={at}
            title={said[at]}
            className="max-w-16 flex-1 rounded-t-xs bg-solid"
            style={{ height: count === 0 ? 0 : `${Math.max(3, (100 * count) / tallest)}%` }}
          />
        ))}
      </div>
      <div className="flex justify-between tabular-nums">
        {bins.length === 1 ? (
          <span className="mx-auto">All {least}</span>
        ) : (
          [least, most].map((label, at) => <span key={at}>{label}</span>)
        )}
      </div>
    </figure>
  );
}

export function Exclusions({ exclusions, titles }: Pick<SampleStats, "exclusions"> & { titles?: Titles }) {
  if (exclusions.length === 0) return null;
  return (
    <div className="border-t">
      <CardTitle title="Selected turns that carry no loss" />
      <TurnGroups
        titles={titles}
        groups={exclusions.map(({ reason, ...group }) => ({ name: EXCLUSION_NAMES[reason], ...group }))}
      />
    </div>
  );
}
