import { kindLabel, PLANTED_KINDS } from "@/lib/checks/planted/kinds";
import type { PlantedTurn } from "@/lib/review/spot-checks/read-spot-checks";
import { PART_LABELS, REWRITE_PARTS } from "@/lib/trajectory/model/rewrite-text";
import { turnKey } from "@/lib/trajectory/model/status";
import { visible } from "../turn/terminal-text";
import { Badge } from "../ui/badge";
import { Card, CardTitle } from "../ui/card";
import { TurnLink } from "./defect-list";

/** How the reviewers did on the planted defects, with each one that they missed. */
export function PlantedList({ planted }: { planted: PlantedTurn[] }) {
  const byKind = [...new Set(planted.map(({ kind }) => kind))].sort().map((kind) => {
    const some = planted.filter((one) => one.kind === kind);
    return `${kindLabel(kind)} ${some.filter(({ isCaught }) => isCaught).length} of ${some.length}`;
  });
  const untried = PLANTED_KINDS.filter((kind) => !planted.some((one) => one.kind === kind));
  const mechanical = planted.filter(({ isMechanical }) => isMechanical).length;
  return (
    <Card aria-label="Planted defects">
      <CardTitle title="Planted defects" />
      <p className="px-3 pb-3">
        <span className="text-muted">Caught:</span> {byKind.join(", ")}.{" "}
        {untried.length > 0 && (
          <>
            <span className="text-muted">Not planted, so not measured:</span>{" "}
            {untried.map(kindLabel).join(", ")}.{" "}
          </>
        )}
        <span className="text-muted">Made mechanically:</span> {mechanical} of {planted.length}.
      </p>
      <ul className="*:border-t">
        {planted.map((turn) => !turn.isCaught && <Missed key={turnKey(turn)} turn={turn} />)}
      </ul>
    </Card>
  );
}

function Missed({ turn }: { turn: PlantedTurn }) {
  const { copy, original, flaw } = turn;
  return (
    <li className="space-y-1.5 p-3 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-2">
        <Badge tone="warn">Missed by {turn.reviewer}</Badge>
        <Badge>{kindLabel(turn.kind)}</Badge>
        <TurnLink turn={turn} />
      </div>
      {flaw && <p className="font-medium">{visible(flaw)}</p>}
      {copy &&
        original &&
        REWRITE_PARTS.filter((part) => copy[part] !== original[part]).map((part) => (
          <dl key={part} className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1">
            <dt className="text-muted">Planted {PART_LABELS[part]}</dt>
            <dd>{visible(copy[part])}</dd>
            <dt className="text-muted">Real {PART_LABELS[part]}</dt>
            <dd>{visible(original[part])}</dd>
          </dl>
        ))}
    </li>
  );
}
