import { REWRITE_PARTS, type RewriteText } from "../trajectory/model/rewrite-text";
import { findExactly } from "./record/look-up";
import { Passage } from "./record/passage";
import { findSpecifics, type Specific } from "./text/specifics";

export interface Facts {
  kept: string[];
  added: string[];
  dropped: string[];
}

// The "1." of a list is no fact, nor is the "Step 2:" of a heading.
const LIST_NUMBER = /^[ \t#*]{0,20}(?:\d{1,2}[.)]|(?:step|phase) \d{1,2}[.:])(?=\s)/gim;

/** The specifics of an original thought against those of its rewrite. */
export function compareFacts(thought: string, text: RewriteText): Facts {
  const [before, after] = [
    thought.replace(LIST_NUMBER, ""),
    REWRITE_PARTS.map((part) => text[part]).join("\n"),
  ];
  const isIn = (other: string): ((specific: Specific) => boolean) => {
    const passages = [new Passage(other, { turnIndex: 0, part: "command", message: 0 })];
    // One may give a file's whole path, and the other only its name.
    const short = ({ kind, text: written }: Specific) => ({
      kind,
      text: kind === "path" ? written.replace(/^.*\/(?=.)/, "") : written,
    });
    return (specific) => findExactly(short(specific), passages) !== undefined;
  };
  const distinct = (specifics: Specific[]): string[] => [
    ...new Set(specifics.map((specific) => specific.text)),
  ];
  const [inBefore, inAfter] = [isIn(before), isIn(after)];
  const rewritten = findSpecifics(after);
  return {
    kept: distinct(rewritten.filter(inBefore)),
    added: distinct(rewritten.filter((specific) => !inBefore(specific))),
    dropped: distinct(findSpecifics(before).filter((specific) => !inAfter(specific))),
  };
}
