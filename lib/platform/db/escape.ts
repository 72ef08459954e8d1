import { mapStrings } from "../text/map-strings";

// Postgres refuses NUL and lone surrogates, and both turn up in terminal output. Each is stored as a marker and four
// hex digits. The marker is a Unicode noncharacter, and is itself escaped, so that every string comes back exactly.
const MARKER = "\uFDD0";
const UNSTORABLE = /[\0\uFDD0\p{Surrogate}]/gu;
const MAY_BE_UNSTORABLE_IN_JSON = /\\u(?:0000|d[89a-f])|\uFDD0/;
const ESCAPED = /\uFDD0([0-9a-f]{4})/g;

export function escapeText(text: string): string {
  if (text.isWellFormed() && !text.includes("\0") && !text.includes(MARKER)) return text;
  return text.replace(UNSTORABLE, (unit) => MARKER + unit.charCodeAt(0).toString(16).padStart(4, "0"));
}

/** JSON whose strings are escaped. The marker is spelled out, so that escaping the whole again changes nothing. */
export function escapedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!MAY_BE_UNSTORABLE_IN_JSON.test(json)) return json;
  return JSON.stringify(mapStrings(value, escapeText)).replaceAll(MARKER, "\\ufdd0");
}

export function unescapeText(text: string): string {
  if (!text.includes(MARKER)) return text;
  return text.replace(ESCAPED, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}
