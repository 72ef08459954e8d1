import { ChevronsDown, ChevronsUp } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { formatCount } from "@/lib/platform/text/plural";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import { OutlineRow, TurnLine } from "../reader/outline/outline-row";
import { StatusIcon } from "../turn/status";
import { SeverityIcon } from "./panel/findings";

interface Props {
  /** The turns around the current one. */
  rail: OutlineTurn[];
  turnCount: number;
  current: number;
  isBlind: boolean;
  onChoose: (turnIndex: number) => void;
}

export function TurnRail({ rail, turnCount, current, isBlind, onChoose }: Props) {
  const list = useRef<HTMLElement>(null);
  const [first, last] = [rail[0]?.turnIndex ?? 1, rail.at(-1)?.turnIndex ?? turnCount];
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [current, first, last]);
  return (
    <nav
      ref={list}
      aria-label="Turns"
      className="row-span-2 w-24 scroll-py-16 overflow-y-auto border-r bg-surface p-1.5 lg:w-76"
    >
      {first > 1 && (
        <OutlineRow isCurrent={false} onClick={() => onChoose(first - 1)}>
          <ChevronsUp /> {formatCount(first - 1)} earlier
        </OutlineRow>
      )}
      {rail.map((turn) => (
        <RailRow
          key={turn.turnIndex}
          isCurrent={turn.turnIndex === current}
          {...{ turn, isBlind, onChoose }}
        />
      ))}
      {last < turnCount && (
        <OutlineRow isCurrent={false} onClick={() => onChoose(last + 1)}>
          <ChevronsDown /> {formatCount(turnCount - last)} later
        </OutlineRow>
      )}
    </nav>
  );
}

type RowProps = Pick<Props, "isBlind" | "onChoose"> & { turn: OutlineTurn; isCurrent: boolean };

// Memoised, so that a verdict redraws two rows and not all of them.
const RailRow = memo(function RailRow({ turn, isCurrent, isBlind, onChoose }: RowProps) {
  return (
    <OutlineRow isCurrent={isCurrent} onClick={() => onChoose(turn.turnIndex)}>
      <span className="min-w-4 shrink-0 text-right tabular-nums">{turn.turnIndex}</span>
      <span className="flex min-w-0 flex-1 items-center gap-1.5 max-lg:hidden [&>svg]:size-3.5 [&>svg]:shrink-0">
        {/* An unwritten turn has no status icon. */}
        <TurnLine turn={isBlind ? { ...turn, status: "unwritten" } : turn} />
      </span>
      <span className="flex lg:hidden">{!isBlind && <StatusIcon turn={turn} />}</span>
      <span className="flex w-3.5 shrink-0">
        {turn.severity && <SeverityIcon severity={turn.severity} />}
      </span>
    </OutlineRow>
  );
});
