import type { Fact } from "@/lib/datasets/describe-dataset";
import { Card, CardTitle } from "../ui/card";

export function FactList({ title, facts }: { title: string; facts: Fact[] }) {
  return (
    <Card aria-label={title}>
      <CardTitle title={title} />
      <dl className="*:border-t">
        {facts.map(([label, value]) => (
          <div key={label} className="flex justify-between gap-6 px-3 py-1.5">
            <dt className="shrink-0 text-muted">{label}</dt>
            <dd className="text-right wrap-anywhere tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
