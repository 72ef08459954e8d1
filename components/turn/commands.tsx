"use client";

import clsx from "clsx";
import { useState } from "react";
import type { CommandPart, CommandView } from "@/lib/review/display/command-view";
import { useAfterPaint } from "../helpers/after-paint";
import { KEYS } from "../review/keys";
import { Badge } from "../ui/badge";
import { CommandParts } from "./code/command-parts";
import { useRawCalls } from "./code/use-raw-calls";
import { Fold } from "./fold";
import { visible } from "./terminal-text";

/** `isCompact` folds them shorter, for a screen that must fit the window. */
export function Commands({ commands, isCompact = false }: { commands: CommandView[]; isCompact?: boolean }) {
  const allRaw = useRawCalls();
  return (
    <div className="divide-y">
      {commands.map((command, position) => (
        // The key resets each command's own switch when all are switched.
        <Command
          key={`${position}/${allRaw}`}
          {...{ command, allRaw, isCompact }}
          number={commands.length > 1 ? position + 1 : null}
        />
      ))}
    </div>
  );
}

function Command({
  command,
  allRaw,
  isCompact,
  number,
}: {
  command: CommandView;
  allRaw: boolean;
  isCompact: boolean;
  number: number | null;
}) {
  const [isRaw, setRaw] = useState(allRaw);
  const isWhole = useAfterPaint(true, !isCompact);
  const height = isCompact ? "max-h-32" : number ? "max-h-52" : "max-h-80";
  return (
    <div className="relative flex">
      {number && (
        <span className="w-7 shrink-0 pt-2 text-right font-mono text-xs leading-[1.6] text-muted select-none">
          {number}.
        </span>
      )}
      <div className="min-w-0 flex-1">
        {!command.ran && (
          <Badge tone="warn" className="mt-2 ml-3">
            Did not run
          </Badge>
        )}
        <Fold key={String(isRaw)} height={height} label="Unfold the command">
          {isRaw ? (
            <code className="block py-2 pr-14 pl-3 font-mono text-xs leading-[1.6] verbatim">
              {visible(command.raw)}
            </code>
          ) : (
            <CommandParts command={isWhole ? command : { ...command, parts: command.parts.map(openingOf) }} />
          )}
        </Fold>
      </div>
      <button
        type="button"
        aria-pressed={isRaw}
        aria-keyshortcuts={KEYS.raw.key}
        title={`Show the call as it was written. ${KEYS.raw.key.toUpperCase()} switches every call.`}
        onClick={() => setRaw(!isRaw)}
        className={clsx(
          "absolute top-1.5 right-3 h-6 rounded px-1.5 text-xs",
          isRaw ? "bg-accent-soft text-accent" : "bg-surface text-muted hover:bg-hover hover:text-ink",
        )}
      >
        Raw
      </button>
    </div>
  );
}

/** More than a compact fold shows. A long script's other lines would take most of its first frame. */
const OPENING = { lines: 12, tokens: 120 };

function openingOf(part: CommandPart): CommandPart {
  if ("tokens" in part) return { ...part, tokens: part.tokens.slice(0, OPENING.tokens) };
  if (part.kind !== "file") return part;
  const hunks = part.file.hunks
    .slice(0, 2)
    .map((hunk) => ({ ...hunk, lines: hunk.lines.slice(0, OPENING.lines) }));
  return { ...part, file: { ...part.file, hunks } };
}
