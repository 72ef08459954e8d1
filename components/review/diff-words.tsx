import { useState } from "react";
import type { DiffSpan } from "@/lib/review/word-diff";
import { visible } from "../turn/terminal-text";

// In a unified diff, a long thought would bury its short rewrite.
const LONGEST_UNFOLDED_REMOVAL = 30;

export function DiffWords({ spans, show }: { spans: DiffSpan[]; show: "before" | "after" | "both" }) {
  return spans.map(({ kind, before, after }, position) => {
    const text = visible(show === "before" || (show === "both" && kind === "removed") ? before : after);
    if (kind === "kept" || text.trim() === "") return text;
    const words = text.trimEnd();
    return (
      <span key={position}>
        {kind === "added" && <ins className="rounded-xs bg-good-soft no-underline">{words}</ins>}
        {kind === "removed" && show === "both" && <StruckOut text={words} />}
        {kind === "removed" && show !== "both" && (
          <del className="rounded-xs bg-bad-soft no-underline">{words}</del>
        )}
        {show === "both" ? " " : text.slice(words.length)}
      </span>
    );
  });
}

function StruckOut({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const count = text.split(/\s+/).length;
  if (open || count <= LONGEST_UNFOLDED_REMOVAL)
    return <del className="rounded-xs bg-bad-soft text-muted">{text}</del>;
  return (
    <button
      type="button"
      onClick={() => setOpen(true)}
      className="rounded bg-bad-soft px-1.5 text-xs text-bad hover:underline"
    >
      {count} words removed
    </button>
  );
}
