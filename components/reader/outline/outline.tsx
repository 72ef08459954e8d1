import { ChevronDown, ChevronRight, Repeat } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { formatCount } from "@/lib/platform/text/plural";
import type { OutlineTurn } from "@/lib/review/reader/outline";
import type { TurnRange } from "@/lib/review/reader/turn-results";
import { visible } from "../../turn/terminal-text";
import { useListItem } from "../use-list-item";
import { OutlineRow, TurnLine } from "./outline-row";
import { rowIndexOf, type Row } from "./rows";

interface Props {
  rows: Row[];
  turn: number;
  turnCount: number;
  unfolded: ReadonlySet<number>;
  onChoose: (turn: number) => void;
  onToggle: (loop: TurnRange) => void;
}

export function Outline({ rows, turn, turnCount, unfolded, onChoose, onToggle }: Props) {
  const current = rowIndexOf(rows, turn);
  const list = useFollowing(current);
  const digits = `${turnCount}`.length;
  return (
    <nav
      aria-label="Outline"
      className="min-h-0 flex-1 overflow-y-auto px-1.5 pb-1.5 [overflow-anchor:none] max-md:hidden"
    >
      {/* The current row is the list's tab stop, so it stays. */}
      <Virtualizer ref={list} data={rows} keepMounted={[current]}>
        {(row, index) => {
          const shared = { digits, isCurrent: index === current };
          return typeof row === "number" ? (
            <TurnRow key={row} turnIndex={row} onChoose={onChoose} {...shared} />
          ) : (
            <LoopRow
              key={`loop ${row.from}`}
              loop={row}
              isUnfolded={unfolded.has(row.from)}
              onToggle={onToggle}
              {...shared}
            />
          );
        }}
      </Virtualizer>
    </nav>
  );
}

/** Keeps a list's current row in view, and centres it when it nears an edge. */
export function useFollowing(index: number) {
  const list = useRef<VirtualizerHandle>(null);
  useEffect(() => {
    if (!list.current) return;
    const { scrollOffset, viewportSize } = list.current;
    const [top, height] = [list.current.getItemOffset(index) - scrollOffset, list.current.getItemSize(index)];
    if (top < height || top > viewportSize - 2 * height)
      list.current.scrollToIndex(index, { align: "center" });
  }, [index]);
  return list;
}

interface RowProps {
  /** How many the longest turn number has. */
  digits: number;
  isCurrent: boolean;
}

const TurnNumber = ({ digits, turn }: { digits: number; turn?: number }) => (
  <span className="shrink-0 text-right tabular-nums" style={{ minWidth: `${digits}ch` }}>
    {turn}
  </span>
);

const TurnRow = memo(function TurnRow({
  turnIndex,
  digits,
  isCurrent,
  onChoose,
}: RowProps & Pick<Props, "onChoose"> & { turnIndex: number }) {
  const { item } = useListItem<OutlineTurn>("outline", turnIndex || null);
  return (
    <OutlineRow isCurrent={isCurrent} onClick={() => onChoose(turnIndex)}>
      <TurnNumber digits={digits} turn={turnIndex || undefined} />
      {turnIndex === 0 && <span className="font-medium text-ink">Task</span>}
      {item && <TurnLine turn={item} />}
    </OutlineRow>
  );
});

function LoopRow({
  loop,
  digits,
  isCurrent,
  isUnfolded,
  onToggle,
}: RowProps & Pick<Props, "onToggle"> & { loop: TurnRange; isUnfolded: boolean }) {
  const { item } = useListItem<OutlineTurn>("outline", loop.from);
  return (
    <OutlineRow
      isCurrent={isCurrent}
      aria-expanded={isUnfolded}
      title={`Turns ${loop.from}–${loop.to} repeat earlier ones`}
      onClick={() => onToggle(loop)}
    >
      <TurnNumber digits={digits} turn={loop.from} />
      <span className="flex min-w-11 shrink-0 items-center gap-1 font-medium text-warn">
        <Repeat role="img" aria-label="Loop" className="size-3.5" />×{formatCount(loop.to - loop.from + 1)}
      </span>
      <span className="flex-1 truncate font-mono">{visible(item?.summary ?? "")}</span>
      {isUnfolded ? <ChevronDown /> : <ChevronRight />}
    </OutlineRow>
  );
}
