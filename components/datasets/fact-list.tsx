import type { Fact } from "@/lib/datasets/describe-dataset";
import { Card, CardTitle } from "../ui/card";
import { Disclosure } from "../ui/disclosure";

export function FactList({ title, facts, isFolded }: { title: string; facts: Fact[]; isFolded?: boolean }) {
  const list = (
    <dl className="*:border-t">
      {facts.map(([label, value]) => (
        <div key={label} className="flex justify-between gap-6 px-3 py-1.5">
          <dt className="max-w-3/4 shrink-0 text-muted">{label}</dt>
          <dd className="text-right wrap-anywhere tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
  return (
    <Card aria-label={title} className="overflow-hidden">
      {isFolded ? (
        <Disclosure title={title}>{list}</Disclosure>
      ) : (
        <>
          <CardTitle title={title} />
          {list}
        </>
      )}
    </Card>
  );
}
