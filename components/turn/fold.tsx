"use client";

import clsx from "clsx";
import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";

interface Props {
  /** A class that sets the folded height. */
  height: string;
  label: string;
  fromEnd?: boolean;
  onUnfold?: () => void;
  children: ReactNode;
}

/** Keeps long text to a height at which it still scrolls, and offers to unfold it only if it does not fit. */
export function Fold({ height, label, fromEnd = false, onUnfold, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  // Null until it is measured, and the keyboard must be able to scroll it meanwhile.
  const [overflows, setOverflows] = useState<boolean | null>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = (): void => setOverflows(element.scrollHeight > element.clientHeight + 1);
    measure();
    if (fromEnd) element.scrollTop = element.scrollHeight;
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [fromEnd]);

  function toggle(): void {
    if (!open) onUnfold?.();
    setOpen(!open);
  }

  return (
    <div>
      <div
        ref={box}
        data-fold={open ? "open" : "folded"}
        tabIndex={overflows === false ? undefined : 0}
        className={clsx("overflow-y-auto", open ? "max-h-[75vh]" : height)}
      >
        {children}
      </div>
      {(overflows || open) && (
        <button
          type="button"
          aria-expanded={open}
          onClick={toggle}
          className="flex h-6 w-full items-center justify-center gap-1 border-t font-sans text-xs text-muted hover:bg-hover hover:text-ink [&>svg]:size-3"
        >
          {open ? <ChevronsDownUp /> : <ChevronsUpDown />} {open ? "Fold" : label}
        </button>
      )}
    </div>
  );
}
