"use client";

import clsx from "clsx";
import { Fragment, useState, type ReactNode } from "react";
import { plural } from "@/lib/platform/text/plural";
import type { FileView, HunkView, LineView } from "@/lib/review/display/diffs/file-view";
import { Badge } from "../../ui/badge";
import { GapButton } from "../folded-text";
import { visible } from "../terminal-text";
import { Tokens } from "./tokens";

const STATUSES = { modified: null, written: null, appended: "Appended", added: "New", deleted: "Deleted" };
const LINE_STYLES = { "+": "bg-good-soft", "-": "bg-bad-soft", " ": "" };
const SIGNS = { "+": "+", "-": "−", " ": "" };
/** How many unchanged lines stay on each side of a change. */
const CONTEXT = 3;

export function FilePath({ path }: { path: string }) {
  const nameStart = path.lastIndexOf("/", path.length - 2) + 1;
  return (
    <span className="min-w-0 font-mono verbatim">
      <span className="text-muted">{visible(path.slice(0, nameStart))}</span>
      <span className="font-medium text-ink">{visible(path.slice(nameStart))}</span>
    </span>
  );
}

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="shrink-0 font-mono whitespace-nowrap tabular-nums">
      {added > 0 && <span className="text-good">+{added.toLocaleString("en")}</span>}{" "}
      {removed > 0 && <span className="text-bad">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}

export function FileTitle({ file }: { file: FileView }) {
  const status = STATUSES[file.status];
  return (
    <>
      {file.path ? <FilePath path={file.path} /> : <span className="text-muted italic">File not named</span>}
      <Counts added={file.added} removed={file.removed} />
      {status && <Badge>{status}</Badge>}
      {file.isTest && <Badge tone="warn">Test file</Badge>}
    </>
  );
}

/** `turnLink` draws the turn that made a hunk. */
export function FileDiff({ file, turnLink }: { file: FileView; turnLink?: (turn: number) => ReactNode }) {
  // Where every line is new, green would say nothing and the code reads better without it.
  const isWhole = file.status === "written" || file.status === "appended";
  return (
    <div className="font-mono text-xs leading-[1.6]">
      {file.hunks.map((hunk, at) => (
        <Fragment key={at}>
          {(hunk.heading || hunk.turn || at > 0) && (
            <div className="flex gap-2 bg-sunken px-3 py-0.5 verbatim text-muted">
              {hunk.turn && turnLink?.(hunk.turn)}
              {visible(hunk.heading) || (!hunk.turn && "⋯")}
            </div>
          )}
          <Lines hunk={hunk} isWhole={isWhole} />
        </Fragment>
      ))}
      {file.notes.length > 0 && (
        <p className="bg-sunken px-3 py-1 verbatim text-muted">{visible(file.notes.join("\n"))}</p>
      )}
      {file.omitted > 0 && (
        <p className="bg-warn-soft px-3 py-1 font-sans text-warn">
          Too long to draw: {plural(file.omitted, "more line")}.
        </p>
      )}
    </div>
  );
}

function Lines({ hunk: { lines, start }, isWhole }: { hunk: HunkView; isWhole: boolean }) {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const numbers = start && lineNumbers(lines, start);
  const draw = (from: number, to: number) =>
    lines.slice(from, to).map(({ sign, tokens }, offset) => (
      <div
        key={from + offset}
        className={clsx("flex min-h-lh pr-3", !isWhole && LINE_STYLES[sign], !numbers && "pl-1.5")}
      >
        {numbers && (
          <span className="w-[calc(5ch+0.5rem)] shrink-0 text-right text-muted select-none">
            {numbers[from + offset]}
          </span>
        )}
        <span className="w-5 shrink-0 text-center text-muted select-none">{!isWhole && SIGNS[sign]}</span>
        <code className="min-w-0 flex-1 verbatim [tab-size:4]">
          <Tokens tokens={tokens} mark={sign === "+" ? "bg-good-mark" : "bg-bad-mark"} />
        </code>
      </div>
    ));
  const gaps = unchangedRuns(lines);
  return (
    <>
      {gaps.map(([from, to], at) => {
        const isOpen = unfolded.includes(from);
        const toggle = () =>
          setUnfolded(isOpen ? unfolded.filter((one) => one !== from) : [...unfolded, from]);
        return (
          <Fragment key={from}>
            {draw(gaps[at - 1]?.[1] ?? 0, from)}
            <GapButton lines={to - from} isOpen={isOpen} onClick={toggle} />
            {isOpen && draw(from, to)}
          </Fragment>
        );
      })}
      {draw(gaps.at(-1)?.[1] ?? 0, lines.length)}
    </>
  );
}

/** A removed line has its number in the old file, and any other its number in the new. */
function lineNumbers(lines: LineView[], { before, after }: { before: number; after: number }): number[] {
  return lines.map(({ sign }) => {
    const old = sign === "+" ? before : before++;
    return sign === "-" ? old : after++;
  });
}

/** The stretches that are far from any change, and long enough to be worth folding. */
function unchangedRuns(lines: LineView[]): [from: number, to: number][] {
  const changed = lines.flatMap(({ sign }, at) => (sign === " " ? [] : at));
  if (changed.length === 0) return [];
  return [...changed, lines.length + CONTEXT].flatMap((next, at): [number, number][] => {
    const [from, to] = [(changed[at - 1] ?? -CONTEXT - 1) + CONTEXT + 1, next - CONTEXT];
    return to - from > CONTEXT ? [[from, to]] : [];
  });
}
