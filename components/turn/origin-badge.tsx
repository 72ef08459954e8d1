import type { CurrentRewrite } from "@/lib/review/current-rewrites";
import { Badge } from "../ui/badge";

export function OriginBadge({ rewrite: { origin, author } }: { rewrite: CurrentRewrite }) {
  if (origin === "offline") return <Badge tone="warn">Rule-based draft</Badge>;
  const label = {
    model: `Written by ${author}`,
    person: `Edited by ${author}`,
    imported: author ? `Imported: ${author}` : "Imported",
  }[origin];
  return (
    <Badge title={label}>
      <span className="max-w-56 truncate">{label}</span>
    </Badge>
  );
}
