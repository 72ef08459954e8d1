import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { plural } from "@/lib/platform/text/plural";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { OutcomeBadge } from "../../trajectories/outcome-badge";
import type { Position } from "../use-position";
import { HIGHLIGHT_STYLE, highlightMatches, revealMatch } from "./highlight";
import { TurnCard } from "./turn-card";

/** In pixels: how far ahead turns are drawn, and how far below the top a turn becomes the current one. */
const BUFFER = 800;
const READING_LINE = 60;

/** A box with a scroll of its own would catch the wheel on its way down the run. */
const ONE_SCROLL = "**:data-[fold=folded]:overflow-y-hidden **:data-[fold=open]:max-h-none";

interface Props {
  trajectory: TrajectoryRow;
  position: Position;
  search: string;
  answerTurn?: number;
  opening: ReactNode;
}

/** The whole run as one scroll: the opening, each turn, and the end. An item's index is its turn's number. */
export function TurnList({ trajectory, position, search, answerTurn, opening }: Props) {
  const { turn, target, follow } = position;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const items = useMemo(() => ({ length: trajectory.turns + 2 }), [trajectory.turns]);
  // Until the reader scrolls, this place is held at the top, however the turns around it grow as they load.
  const pin = useRef<{ turn: number; offset: number } | null>(null);
  // What the last alignment found and reached. It falls short while the list has yet to grow.
  const aligned = useRef<{ height?: number; top?: number }>({});
  // After another tab, the last target may have been scrolled away from long ago.
  const [atMount] = useState({ target, turn });

  const pinnedTop = (): number | undefined =>
    pin.current && list.current
      ? list.current.getItemOffset(pin.current.turn) + pin.current.offset
      : undefined;

  // Not `scrollToIndex`, which cannot be cancelled: it scrolls again for as long as turns keep being measured.
  function align(): void {
    const top = pinnedTop();
    if (top !== undefined) scroller.current?.scrollTo({ top });
    aligned.current = { height: list.current?.scrollSize, top: scroller.current?.scrollTop };
  }
  const realign = useEffectEvent(align);

  useLayoutEffect(() => {
    const wanted = target === atMount.target ? { turn: atMount.turn } : target;
    pin.current = { turn: wanted.turn, offset: 0 };
    realign();
    // Closing a dialog leaves nothing focused.
    if (document.activeElement === document.body) scroller.current?.focus({ preventScroll: true });
    if (!wanted.match || !scroller.current) return;
    return revealMatch(scroller.current, wanted.turn, wanted.match, (offset) => {
      if (!pin.current) return;
      pin.current.offset = offset;
      realign();
    });
  }, [target, atMount]);

  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    // So that Space and the arrow keys scroll the turns.
    element.focus({ preventScroll: true });
    const observer = new ResizeObserver(() => realign());
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);

  useEffect(
    () => (search && scroller.current ? highlightMatches(scroller.current, search) : undefined),
    [search],
  );

  function followScroll(): void {
    if (!pin.current && list.current)
      follow(list.current.findItemIndex(list.current.scrollOffset + READING_LINE));
  }
  const release = (): void => void (pin.current = null);

  /** Catches what moves the list with no event of its own, such as a screen reader, or ahead of it, as a wheel can. */
  function releaseIfMoved(): void {
    const isAwayFrom = (top?: number): boolean =>
      top !== undefined && Math.abs((scroller.current?.scrollTop ?? top) - top) > READING_LINE;
    // Turns that have just loaded move the pinned place too, and the observer may not have heard of them yet.
    if (list.current?.scrollSize !== aligned.current.height) align();
    else if (isAwayFrom(pinnedTop()) && isAwayFrom(aligned.current.top)) release();
    followScroll();
  }

  return (
    <div
      ref={scroller}
      role="region"
      aria-label="Turns"
      tabIndex={0}
      className="[container-type:size] min-h-0 min-w-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none]"
      onWheel={release}
      onPointerDown={release}
      onKeyDown={({ key }) => /^(?: |Tab|Home|End|Page|Arrow)/.test(key) && release()}
    >
      <Virtualizer
        ref={list}
        data={items}
        bufferSize={BUFFER}
        itemSize={320}
        keepMounted={[turn]}
        onScroll={followScroll}
        onScrollEnd={releaseIfMoved}
      >
        {(_, index) => (
          <div key={index} id={`turn-${index}`} className={`mx-auto max-w-6xl px-4 pt-3 ${ONE_SCROLL}`}>
            {index === 0 ? (
              opening
            ) : index <= trajectory.turns ? (
              <TurnCard turnIndex={index} isCurrent={index === turn} isAnswer={index === answerTurn} />
            ) : (
              <RunEnd trajectory={trajectory} />
            )}
          </div>
        )}
      </Virtualizer>
      <style>{HIGHLIGHT_STYLE}</style>
    </div>
  );
}

/** Tall enough for the last turn to reach the top. */
function RunEnd({ trajectory }: { trajectory: TrajectoryRow }) {
  const { turns, exitStatus } = trajectory;
  return (
    <p className="flex h-[calc(100cqh-3rem)] flex-wrap content-start items-center justify-center gap-2 py-3 text-xs wrap-anywhere text-muted">
      {turns === 0 ? "This trajectory has no turns" : `The end, after ${plural(turns, "turn")}`}
      {exitStatus && `: ${exitStatus}`}
      <OutcomeBadge {...trajectory} />
    </p>
  );
}
