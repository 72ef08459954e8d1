import { useMemo, useState } from "react";
import type { TurnRange } from "@/lib/review/reader/turn-results";
import { useKeys } from "../keys";
import type { Position } from "../use-position";
import { Outline } from "./outline";
import { outlineRows, stepFrom } from "./rows";
import { Search } from "./search";

interface Props {
  turnCount: number;
  loops: TurnRange[];
  position: Position;
  search: string;
  onSearch: (text: string) => void;
}

/** The search box, over the outline or, during a search, its matches. */
export function Sidebar({ turnCount, loops, position, search, onSearch }: Props) {
  const { turn, goTo } = position;
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const rows = useMemo(() => outlineRows(turnCount, loops, unfolded), [turnCount, loops, unfolded]);
  useKeys({
    nextTurn: () => goTo(stepFrom(rows, turn, 1)),
    previousTurn: () => goTo(stepFrom(rows, turn, -1)),
    start: () => goTo(0),
    end: () => goTo(turnCount),
  });

  function toggle({ from }: TurnRange): void {
    const next = new Set(unfolded);
    if (!next.delete(from)) next.add(from);
    setUnfolded(next);
    goTo(from);
  }

  return (
    <div className="flex shrink-0 flex-col bg-surface max-md:border-b md:w-[min(24rem,32vw)] md:border-r">
      <Search text={search} position={position} onSearch={onSearch} />
      {!search && <Outline {...{ rows, turn, turnCount, unfolded }} onChoose={goTo} onToggle={toggle} />}
    </div>
  );
}
