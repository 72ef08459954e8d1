"use client";

import clsx from "clsx";
import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { Fragment, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from "react";
import type { Clipped } from "@/lib/platform/text/clip";
import { plural } from "@/lib/platform/text/plural";
import type { KeptLine } from "@/lib/review/display/telling-lines";
import type { TextAddress } from "@/lib/review/whole-text";
import { LongText, useWholeText } from "./clipped-text";
import { TerminalText } from "./terminal-text";

interface Props<Line extends KeptLine> {
  text: Clipped;
  /** Where to fetch the middle of a clipped text from. */
  address: TextAddress;
  /** How many the whole text has. */
  lines: number;
  /** In order. `keepLines` makes them on the server. */
  kept: Line[];
  /** Draws a line, kept or unfolded, for example with its number. */
  renderLine?: (line: Line | KeptLine) => ReactNode;
  /** Starts with every gap open, and leaves scrolling to the box around it. */
  isUnfolded?: boolean;
}

/** Shows the kept lines of a text. Each gap between them unfolds in place. */
export function FoldedText<Line extends KeptLine>({
  text,
  address,
  lines,
  kept,
  renderLine,
  isUnfolded,
}: Props<Line>) {
  const { whole, error, load } = useWholeText(text, address);
  const all = useMemo(() => whole?.split("\n"), [whole]);
  const [unfolded, setUnfolded] = useState(isUnfolded ? [0, ...kept.map(({ line }) => line + 1)] : []);
  const loadIfUnfolded = useEffectEvent(() => isUnfolded && load());
  useEffect(() => void loadIfUnfolded(), []);

  function gap(from: number, to: number) {
    if (to <= from) return null;
    const isOpen = unfolded.includes(from);
    const toggle = () => {
      load();
      setUnfolded((old) => (isOpen && !error ? old.filter((one) => one !== from) : [...old, from]));
    };
    const drawLines =
      renderLine &&
      ((block: string, first: number) =>
        block
          .replace(/\n$/, "")
          .split("\n")
          .map((text, at) => <Fragment key={at}>{renderLine({ line: from + first + at, text })}</Fragment>));
    return (
      <>
        <GapButton lines={to - from} isOpen={isOpen && !!all} onClick={toggle} />
        {isOpen && all && (
          // A long gap scrolls by itself, so that its button stays within reach.
          <div
            className={clsx(!isUnfolded && "max-h-[60vh] overflow-y-auto", !renderLine && "px-3")}
            tabIndex={isUnfolded ? undefined : 0}
          >
            <LongText text={`${all.slice(from, to).join("\n")}\n`} draw={drawLines} />
          </div>
        )}
      </>
    );
  }

  const after = (position: number) => (kept[position]?.line ?? -1) + 1;
  // A kept line may have been cut short, and is whole once anything is unfolded.
  const textOf = (one: Line) => ((unfolded.length > 0 && all?.[one.line]) || one.text).replace(/\r$/, "");
  return (
    <div className="py-2 font-mono text-xs leading-[1.6] verbatim">
      {kept.map((one, position) => (
        <Fragment key={one.line}>
          {gap(after(position - 1), one.line)}
          <div className={clsx("min-h-lh", !renderLine && "px-3", one.failure && "text-bad")}>
            {renderLine?.({ ...one, text: textOf(one) }) ?? <TerminalText text={textOf(one)} />}
          </div>
        </Fragment>
      ))}
      {gap(after(kept.length - 1), lines)}
      {error && (
        <p role="alert" className="px-3 font-sans text-bad">
          {error}
        </p>
      )}
    </div>
  );
}

export function GapButton({
  lines,
  isOpen,
  onClick,
}: {
  lines: number;
  isOpen: boolean;
  onClick: () => void;
}) {
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      onClick={onClick}
      className="group flex min-h-6 w-full items-center gap-1.5 px-3 font-sans text-xs text-muted select-none hover:bg-hover hover:text-ink [&>svg]:size-3"
    >
      {isOpen ? <ChevronsDownUp /> : <ChevronsUpDown />}
      {isOpen && "Fold "}
      {plural(lines, "line")}
      <span className="ml-1 flex-1 border-t border-dashed" />
    </button>
  );
}
