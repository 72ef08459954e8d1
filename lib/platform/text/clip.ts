export interface Clipped {
  head: string;
  /** How many characters lie between head and tail. */
  omitted: number;
  tail: string;
}

/** Keeps both ends, since an output's start says what it is and its end says how it went. */
export function clipMiddle(text: string, limit: number): Clipped {
  if (text.length <= limit) return { head: text, omitted: 0, tail: "" };
  const head = text.slice(0, Math.ceil(limit / 2)).replace(/[\uD800-\uDBFF]$/, "");
  const tail = text.slice(text.length - Math.floor(limit / 2)).replace(/^[\uDC00-\uDFFF]/, "");
  return { head, omitted: text.length - head.length - tail.length, tail };
}

export const clipText = (text: string, limit: number): string => clippedText(clipMiddle(text, limit));

export function clippedText({ head, omitted, tail }: Clipped): string {
  return omitted === 0 ? head : `${head}\n[… ${omitted} characters left out …]\n${tail}`;
}

export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
