// A fragment is the hash of a short stretch of text, mostly from the start of a word. "cannot verify this" has those of
// "cann", "cannot v", "cannot veri", "cannot verify t" and so on, and so has every text that holds it. None depends on
// what lies outside it, so the last word of a search may be unfinished.
import { foldCase, isAlphanumeric } from "./words";

const PREFIX_LENGTH = 4;
const AFTER_PUNCTUATION = 3;
const MAX_LENGTH = 48;
const SPACE = 32;

export interface FragmentSink {
  add(fragment: number, length: number): void;
}

// FNV-1a, whose low bits need mixing at the end.
const SEED = 0x811c9dc5 | 0;
const extend = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);
const finish = (hash: number): number => hash ^ (hash >>> 15);

function addWhole(text: string, start: number, end: number, sink: FragmentSink): void {
  let hash = SEED;
  for (let at = start; at < end; at++) hash = extend(hash, foldCase(text.charCodeAt(at)));
  sink.add(finish(hash), end - start);
}

/** Each three punctuation marks in a row, for a search that has no word, such as "<<<<<<<". */
export function addPunctuation(text: string, sink: FragmentSink): void {
  for (const { index, 0: marks } of text.matchAll(/[!-/:-@[-`{-~]{3,}/g))
    for (let at = index; at + 3 <= index + marks.length; at++) addWhole(text, at, at + 3, sink);
}

export function addAroundWord(text: string, wordStart: number, sink: FragmentSink): void {
  addFromPunctuation(text, wordStart, sink);
  addFromWord(text, wordStart, sink);
}

/** Such as "-for" of "--force", or "= Non" of "x = None". */
function addFromPunctuation(text: string, wordStart: number, sink: FragmentSink): void {
  const start = wordStart - (wordStart > 0 && text.charCodeAt(wordStart - 1) === SPACE ? 2 : 1);
  const end = wordStart + AFTER_PUNCTUATION;
  if (start < 0 || end > text.length) return;
  const first = text.charCodeAt(start);
  if (first <= SPACE || isAlphanumeric(first)) return;
  addWhole(text, start, end, sink);
}

/** These end at the first character of the second or third word, the fourth of the first or second, or punctuation after the first. */
function addFromWord(text: string, start: number, sink: FragmentSink): void {
  const end = Math.min(text.length, start + MAX_LENGTH);
  let hash = SEED;
  let words = 0;
  let letters = 0;
  for (let at = start; at < end && words < 3; at++) {
    const code = foldCase(text.charCodeAt(at));
    hash = extend(hash, code);
    let isEnd: boolean;
    if (isAlphanumeric(code)) isEnd = ++letters === 1 ? ++words > 1 : letters === PREFIX_LENGTH;
    else {
      isEnd = code >= 128 ? ++words > 1 : words === 1 && letters > 0 && code !== SPACE;
      letters = 0;
    }
    if (isEnd) sink.add(finish(hash), at + 1 - start);
  }
}
