const THOUSANDS_COMMA = /(?<=\d),(?=\d{3}\b)/g;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/uy;
const HASH_START_LENGTH = 7;
/** FNV-1a's, and the most bits that V8 keeps as a small integer on every platform. */
const [SEED, PRIME, BITS] = [0x811c9dc5 | 0, 0x01000193, 0x3fffffff];

const isHex = (code: number): boolean => (code >= 0x30 && code <= 0x39) || (code >= 0x61 && code <= 0x66);

function isInWord(text: string, at: number, code: number): boolean {
  if (code < 0x80) return (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39);
  LETTER_OR_DIGIT.lastIndex = at;
  return LETTER_OR_DIGIT.test(text);
}

/**
 * A number for each word of a text, whatever its case. A hash is often given by its start, and a number with or
 * without its commas. Every character of a dataset passes through here, so it makes no strings of the words.
 */
export function termsOf(given: string): number[] {
  const text = (given.includes(",") ? given.replace(THOUSANDS_COMMA, "") : given).toLowerCase();
  const terms: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let whole = SEED;
    let opening = SEED;
    let isHash = true;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (!isInWord(text, at, code)) break;
      whole = Math.imul(whole ^ code, PRIME);
      if (at - start < HASH_START_LENGTH) opening = whole;
      isHash &&= isHex(code);
    }
    if (at > start) terms.push((isHash ? opening : whole) & BITS);
  }
  return terms;
}
