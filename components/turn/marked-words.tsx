import clsx from "clsx";
import type { ReactNode } from "react";
import type { Finding } from "@/lib/checks/finding";
import type { Grounded, GroundingStatus } from "@/lib/checks/grounding";
import type { Place } from "@/lib/checks/record/passage";
import type { Range } from "@/lib/review/compare/sentences";
import { isFlagging } from "@/lib/turns/severity";
import { visible } from "./terminal-text";

/** What is known of one part of a rewrite. */
export interface Marks {
  specifics: Grounded[];
  findings: Finding[];
  /** Words that the original thought lacks. */
  added?: Range[];
  /** The finding that the reviewer is on. */
  chosen?: Finding;
  onFollow?: (place: Place) => void;
}

/** Whether a specific is stated as fact, and is in nothing that the agent had seen. */
export const isUnsupported = ({ standing }: Grounded): boolean =>
  standing === "unseen" || standing === "hindsight";

const FAULTY = "rounded-xs bg-warn-soft font-medium text-ink underline decoration-bad decoration-wavy";

// Each has its own underline style, so that colour is not the only cue.
const STYLES: Record<GroundingStatus, { title: string; className: string }> = {
  seen: { title: "Seen. Show where", className: "underline decoration-accent" },
  derived: {
    title: "A count, or worked out from what was seen",
    className: "underline decoration-muted decoration-dashed",
  },
  planned: {
    title: "In the command, or a plan or guess",
    className: "underline decoration-muted decoration-dotted",
  },
  unseen: { title: "Not in anything that the agent had seen", className: FAULTY },
  hindsight: { title: "Not seen yet. Show where it first appears", className: FAULTY },
};

/** `text`, which starts at `from` in its part, with each specific underlined and each finding's words marked. */
export function MarkedWords({ text, from = 0, marks }: { text: string; from?: number; marks: Marks }) {
  const { specifics, findings, added = [], chosen, onFollow } = marks;
  // A finding about a whole part is marked only while it is chosen.
  const pointed = findings.filter(
    (one) => one === chosen || (isFlagging(one) && one.check !== "superficial"),
  );
  const edges = [...specifics, ...pointed, ...added].flatMap(({ start, end }) => [start - from, end - from]);
  const cuts = [...new Set([0, ...edges.filter((at) => at > 0 && at < text.length)])].sort((a, b) => a - b);

  return cuts.map((cut, position) => {
    const covers = ({ start, end }: Range): boolean => start <= from + cut && from + cut < end;
    const [specific, finding] = [
      specifics.find(covers),
      pointed.find((one) => one === chosen && covers(one)) ?? pointed.find(covers),
    ];
    const words: ReactNode = visible(text.slice(cut, cuts[position + 1]));
    const inner = specific ? <SpecificWords {...{ specific, onFollow }}>{words}</SpecificWords> : words;
    return finding ? (
      <mark
        key={cut}
        title={finding.message}
        className={clsx("bg-warn-soft text-ink", finding === chosen && "border-y-2 border-warn")}
      >
        {inner}
      </mark>
    ) : added.some(covers) ? (
      <ins key={cut} className="bg-good-soft no-underline">
        {inner}
      </ins>
    ) : (
      <span key={cut}>{inner}</span>
    );
  });
}

function SpecificWords({
  specific: { standing, place },
  onFollow,
  children,
}: Pick<Marks, "onFollow"> & { specific: Grounded; children: ReactNode }) {
  const { title, className } = STYLES[standing];
  const look = { title, "data-standing": standing, className: `${className} underline-offset-3` };
  if (!place || !onFollow) return <span {...look}>{children}</span>;
  // A link, since a button would not wrap with the sentence.
  return (
    <a
      {...look}
      href="#evidence"
      onClick={(event) => {
        event.preventDefault();
        onFollow(place);
      }}
    >
      {children}
    </a>
  );
}
