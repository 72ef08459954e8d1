import type { SpotCheck } from "@/lib/review/spot-checks/read-spot-checks";
import { resultText } from "@/lib/review/spot-checks/result";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";
import { Link } from "../ui/link";
import { Time } from "../ui/time";

const TONES = { open: "accent", passed: "good", failed: "bad", stopped: "warn" } as const;

export function SpotCheckBadge({ status }: Pick<SpotCheck, "status">) {
  return (
    <Badge tone={TONES[status]} className="capitalize">
      {status}
    </Badge>
  );
}

export function SpotCheckList({ title, checks }: { title: string; checks: SpotCheck[] }) {
  return (
    <Card aria-label={title}>
      <CardTitle title={title} />
      <ul className="*:border-t">
        {checks.map((check) => (
          <li key={check.id} className="px-3 py-2">
            <div className="flex items-center gap-2">
              <Link href={`/spot-checks/${check.id}`} className="truncate font-medium hover:underline">
                {check.id}. {check.title}
              </Link>
              <SpotCheckBadge status={check.status} />
              <span className="ml-auto shrink-0 text-xs text-muted">
                {check.createdBy}, <Time at={check.createdAt} />
              </span>
            </div>
            <p className="text-muted">
              {resultText(check)}.{check.earlierIds.length > 0 && ` Attempt ${check.earlierIds.length + 1}.`}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
