export interface Range {
  start: number;
  end: number;
}

const FENCED = /^[ \t]*```[^]*?(?:\n[ \t]*```[ \t]*$|(?![^]))/gm;
const INLINE_CODE = /`[^`\n]{1,400}`/g;
const QUOTED = /"[^"\n]{1,400}"|“[^”\n]{1,400}”/g;
const LIST_MARKER = /^[ \t]*(?:#+ )?(?:\*\*)?(?:Step )?\d{1,2}[.)](?=\s)/gm;
const ABBREVIATION =
  /\b(?:e\.g|i\.e|vs|cf|approx)\.|\.{3}(?= [a-z])|\betc\.(?= [a-z])|\.(?= (?:and|or|with|in|to|for) )/g;
const SENTENCE_END = /[.!?][)"”*]{0,3}(?=\s)|[。！？]|\n/g;
// "Perfect!" belongs with what it exclaims at.
const EXCLAMATION = /^(?:\p{L}+ )?\p{L}+!$/u;
// Pairing compares each with each. The last takes in whatever follows it.
const MAX_SENTENCES = 200;

/** Splits prose into sentences, each with its full stop. A list item is one, and so is a block of code. */
export function splitSentences(text: string): Range[] {
  const blank = (found: string): string => "_".repeat(found.length);
  const prose = text
    .replace(FENCED, blank)
    .replace(INLINE_CODE, blank)
    // A quotation's own full stop ends the sentence only if a capital follows.
    .replace(QUOTED, (quoted, at: number, whole: string) =>
      /^[.!?]. \p{Lu}/u.test(whole.slice(at + quoted.length - 2, at + quoted.length + 2))
        ? `${blank(quoted.slice(2))}."`
        : blank(quoted),
    )
    .replace(LIST_MARKER, blank)
    .replace(ABBREVIATION, blank);

  const sentences: Range[] = [];
  let from = 0;
  for (const to of [...[...prose.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length), Infinity]) {
    const piece = text.slice(from, to);
    const [start, words] = [from + piece.length - piece.trimStart().length, piece.trim()];
    if (to < text.length && text[to] === " " && EXCLAMATION.test(words)) continue;
    const last = sentences[MAX_SENTENCES - 1];
    if (words && last) last.end = start + words.length;
    else if (words) sentences.push({ start, end: start + words.length });
    from = to;
  }
  return sentences;
}
