// A fragment is the hash of a short stretch of text that begins where a word does. "cannot verify this" has those of
// "cann", "cannot v", "cannot veri", "cannot verify t" and so on, and so has every text that holds it.
import { foldCase, isAlphanumeric } from "./words";

const PREFIX_LENGTH = 4;
const MAX_LENGTH = 48;
const SPACE = 32;

export interface FragmentSink {
  add(fragment: number, length: number): void;
}

/**
 * A fragment ends at the first character of the second or third word, at the fourth of the first or second, or at
 * punctuation after the first. None depends on what follows it, so the last word of a search may be unfinished.
 */
export function fragmentsFrom(text: string, start: number, sink: FragmentSink): void {
  const end = Math.min(text.length, start + MAX_LENGTH);
  let hash = 0x811c9dc5 | 0;
  let words = 0;
  let letters = 0;
  for (let at = start; at < end && words < 3; at++) {
    const code = foldCase(text.charCodeAt(at));
    hash = Math.imul(hash ^ code, 0x01000193);
    let isEnd: boolean;
    if (isAlphanumeric(code)) isEnd = ++letters === 1 ? ++words > 1 : letters === PREFIX_LENGTH;
    else {
      isEnd = code >= 128 ? ++words > 1 : words === 1 && letters > 0 && code !== SPACE;
      letters = 0;
    }
    // FNV-1a leaves its low bits poorly mixed.
    if (isEnd) sink.add(hash ^ (hash >>> 15), at + 1 - start);
  }
}
