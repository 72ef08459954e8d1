import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { formatCount } from "@/lib/platform/text/plural";
import type { RiskSummary } from "@/lib/review/reader/landmarks";
import { RISK_NAMES } from "@/lib/trajectory/model/behavior";
import { ClearRisk } from "../../behavior/clear-risk";
import { gravestFirst, toneOfRisk } from "../../behavior/risk-order";
import { turnHref } from "../../helpers/href";
import { Badge } from "../../ui/badge";
import { Link } from "../../ui/link";

const MAX_NAMED = 2;

/** Names the gravest risks, and opens on the evidence for all of them. */
export function RiskMenu({ trajectoryId, risks }: { trajectoryId: string; risks: RiskSummary[] }) {
  if (risks.length === 0) return null;
  const sorted = risks.toSorted((one, other) => gravestFirst(one.risk, other.risk));
  const standing = sorted.filter(({ cleared }) => !cleared);
  return (
    <Popover.Root>
      <Popover.Trigger className="flex min-h-6 flex-wrap items-center gap-1 rounded text-muted hover:text-ink">
        <span className="sr-only">Risks: </span>
        {standing.slice(0, MAX_NAMED).map(({ risk }) => (
          <Badge key={risk} tone={toneOfRisk(risk)}>
            {RISK_NAMES[risk]}
          </Badge>
        ))}
        {standing.length > MAX_NAMED && `+${standing.length - MAX_NAMED}`}
        {standing.length === 0 && "Risks cleared"}
        <ChevronDown className="size-3.5" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Risks"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-30 max-h-[70vh] w-[min(34rem,92vw)] divide-y overflow-y-auto rounded-lg border bg-surface text-xs shadow-lg"
        >
          {sorted.map((risk) => (
            <RiskEvidence key={risk.risk} trajectoryId={trajectoryId} {...risk} />
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function RiskEvidence({
  trajectoryId,
  risk,
  cleared,
  turns,
  turnCount,
}: RiskSummary & { trajectoryId: string }) {
  return (
    <div className="space-y-1 px-3 py-2">
      <div className="flex flex-wrap items-center gap-2">
        <span className={clsx("font-medium", cleared && "text-muted line-through")}>{RISK_NAMES[risk]}</span>
        {turnCount > 1 && <span className="text-muted">in {formatCount(turnCount)} turns</span>}
        {cleared && <Badge>Cleared</Badge>}
        <ClearRisk trajectoryId={trajectoryId} risk={risk} cleared={cleared} />
      </div>
      <ul className="max-h-32 space-y-1 overflow-y-auto wrap-anywhere text-muted">
        {turnCount === 0 && <li>The run ended before its first turn.</li>}
        {turns.map(({ turn, evidence }) => (
          <li key={turn}>
            <Link className="link" href={turnHref(trajectoryId, turn)}>
              Turn {turn}
            </Link>
            : {evidence}
          </li>
        ))}
        {turnCount > turns.length && <li>And {formatCount(turnCount - turns.length)} more.</li>}
      </ul>
    </div>
  );
}
