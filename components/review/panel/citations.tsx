import clsx from "clsx";
import type { Place } from "@/lib/checks/record/passage";
import type { Basis } from "@/lib/review/compare/cite-lines";
import type { Citation } from "@/lib/review/compare/compare-rewrite";
import { MarkedLine } from "./excerpts";

// A line is offered as evidence to read. None of these says that the sentence is true.
const BASES: Record<Basis, { prefix: string; title: string }> = {
  specific: { prefix: "", title: "This line has a name, number or quotation from the sentence" },
  judge: { prefix: "judge: ", title: "The judge quoted this line for the sentence" },
  wording: { prefix: "≈ ", title: "This line only has similar words" },
  hindsight: { prefix: "not until ", title: "The agent had not seen this line yet" },
};

interface Props {
  citation: Citation;
  turnIndex: number;
  onFollow?: (place: Place) => void;
}

function nameOf({ place: { turnIndex, part, message }, line }: Citation, now: number): string {
  if (part === "system") return `system prompt L${line}`;
  if (part === "command") return `turn ${turnIndex} command${line > 1 ? ` L${line}` : ""}`;
  if (part === "observation" && turnIndex === now) return `${message > 0 ? `#${message + 1} ` : ""}L${line}`;
  const shownBy = part === "result" ? turnIndex : turnIndex - 1;
  return `${shownBy === 0 ? "task" : `turn ${shownBy} result`} L${line}`;
}

/** Names a cited line, and leads to the text around it. */
export function CitationLink({ citation, turnIndex, onFollow }: Props) {
  const { prefix, title } = BASES[citation.basis];
  return (
    <a
      href="#evidence"
      title={title}
      onClick={(event) => {
        event.preventDefault();
        onFollow?.(citation.place);
      }}
      className={clsx(
        "rounded border px-1 font-sans text-xs whitespace-nowrap hover:bg-hover",
        citation.basis === "hindsight"
          ? "text-bad"
          : citation.basis === "wording"
            ? "text-muted"
            : "text-accent",
      )}
    >
      {prefix}
      {nameOf(citation, turnIndex)}
    </a>
  );
}

/** A line from elsewhere in the trajectory, under the sentence that relies on it. */
export function QuotedLine(props: Props) {
  return (
    <p className="text-xs leading-5 text-muted">
      <CitationLink {...props} />{" "}
      <code className="wrap-anywhere [font-variant-ligatures:none]">
        <MarkedLine pieces={props.citation.pieces ?? []} />
      </code>
    </p>
  );
}
