import { useState } from "react";
import type { DiffSpan } from "@/lib/review/compare/word-diff";
import { MarkedWords, type Marks } from "../../turn/marked-words";
import { visible } from "../../turn/terminal-text";

// In a unified diff, a long thought would bury its short rewrite.
const MAX_REMOVED_WORDS_SHOWN = 30;

interface Props {
  spans: DiffSpan[];
  show: "before" | "after" | "both";
  /** For the rewrite's side, when the spans are all of one part. */
  marks?: Marks;
}

export function DiffWords({ spans, show, marks }: Props) {
  const starts = spans.reduce((sums, { after }, at) => [...sums, (sums[at] ?? 0) + after.length], [0]);
  return spans.map(({ kind, before, after }, position) => {
    const isBefore = show === "before" || (show === "both" && kind === "removed");
    const text = visible(isBefore ? before : after);
    const marked = (shown: string) =>
      marks && !isBefore ? (
        <MarkedWords key={position} text={shown} from={starts[position]} marks={marks} />
      ) : (
        visible(shown)
      );
    if (kind === "kept" || text.trim() === "") return marked(isBefore ? before : after);
    const words = text.trimEnd();
    return (
      <span key={position}>
        {kind === "added" && (
          <ins className="rounded-xs bg-good-soft no-underline">{marked(after.trimEnd())}</ins>
        )}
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
  if (open || count <= MAX_REMOVED_WORDS_SHOWN)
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
