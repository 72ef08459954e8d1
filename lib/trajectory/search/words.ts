// Where words begin, said twice: as a walk over a text for the index, and as a regular expression for Postgres.
// A word is a run of ASCII letters and digits, or any one character outside ASCII.

export const MAX_WORD_LENGTH = 24;

const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isLower = (code: number): boolean => code >= 97 && code <= 122;
export const isAlphanumeric = (code: number): boolean =>
  isLower(code) || isUpper(code) || (code >= 48 && code <= 57);
const [BACKSLASH, N, T] = [92, 110, 116];

/** The same for a character in either case. */
export function foldCase(code: number): number {
  if (code < 128) return isUpper(code) ? code + 32 : code;
  const lower = String.fromCharCode(code).toLowerCase();
  return lower.length === 1 && lower.charCodeAt(0) >= 128 ? lower.charCodeAt(0) : code;
}

/** Calls `visit` for each word. With `innerStarts`, the rest of a word after each of those is a word too. */
export function eachWord(
  text: string,
  innerStarts: boolean,
  visit: (start: number, end: number) => void,
): void {
  for (let end = 0; end < text.length;) {
    const start = end;
    const first = text.charCodeAt(end++);
    if (isAlphanumeric(first)) while (end < text.length && isAlphanumeric(text.charCodeAt(end))) end++;
    else if (first < 128) continue;
    visit(start, end);
    if (innerStarts) for (let at = start + 1; at < end; at++) if (isInnerStart(text, at)) visit(at, end);
  }
}

/** Whether a search may begin within a word: at a hump of "getHTTPResponse", or after the "\n" of a tool call's JSON. */
function isInnerStart(text: string, at: number): boolean {
  const before = text.charCodeAt(at - 1);
  if (isUpper(text.charCodeAt(at)))
    return !isUpper(before) || (at + 1 < text.length && isLower(text.charCodeAt(at + 1)));
  return (before === N || before === T) && at > 1 && text.charCodeAt(at - 2) === BACKSLASH;
}

/** A word as the index lists it, which is in ASCII. */
export function listedWord(text: string, start: number, end: number): string {
  const first = text.charCodeAt(start);
  if (first >= 128) return `_${foldCase(first).toString(36)}`;
  return text.slice(start, Math.min(end, start + MAX_WORD_LENGTH)).toLowerCase();
}

/** Matches the text, in any case, where a word begins. It has no lookaround, which Postgres is slow at. */
export function searchPattern(text: string): string {
  const [first = "", ...others] = text;
  const rest = (from: number): string => others.slice(from).map(inAnyCase).join("");
  if (!isAlphanumeric(first.charCodeAt(0))) return inAnyCase(first) + rest(0);
  const starts = [String.raw`(?:^|[^A-Za-z0-9]|\\[nt])${inAnyCase(first)}${rest(0)}`];
  if (/[a-z]/i.test(first)) {
    const second = others[0]?.toLowerCase() ?? "[a-z]";
    starts.push(`[a-z0-9]${first.toUpperCase()}${rest(0)}`);
    if (/^[a-z]$/i.test(others[0] ?? "a")) starts.push(`[A-Z]${first.toUpperCase()}${second}${rest(1)}`);
  }
  return starts.join("|");
}

function inAnyCase(character: string): string {
  const folded = foldCase(character.charCodeAt(0));
  const cases = [character.toLowerCase(), character.toUpperCase()].filter(
    (other) => other.length === 1 && foldCase(other.charCodeAt(0)) === folded,
  );
  const escaped = [...new Set([character, ...cases])].map(
    (one) => `\\U${(one.codePointAt(0) ?? 0).toString(16).padStart(8, "0")}`,
  );
  return `[${escaped.join("")}]`;
}
