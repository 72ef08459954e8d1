import type { ReactNode } from "react";
import type { PlainTurnView } from "@/lib/review/turn-view";
import { ClippedText } from "./clipped-text";
import { Fold } from "./fold";
import { Markdown } from "./markdown";

/** The original thought. `children` stands in for its plain text, unless it is too long to have been diffed whole. */
export function Thought({ turn, children }: { turn: PlainTurnView; children?: ReactNode }) {
  const { trajectoryId, turnIndex, thought } = turn;
  if (thought.head === "")
    return <p className="px-3 pb-3 text-muted italic">The agent wrote no reasoning for this turn.</p>;
  return (
    <Fold height="max-h-60" label="Unfold the thought">
      {thought.markdown && !children ? (
        <Markdown nodes={thought.markdown} className="px-3 pb-3" />
      ) : (
        <p className="px-3 pb-3 leading-relaxed verbatim">
          {(thought.omitted === 0 && children) || (
            <ClippedText text={thought} address={{ trajectoryId, turnIndex, part: "thought" }} />
          )}
        </p>
      )}
    </Fold>
  );
}
