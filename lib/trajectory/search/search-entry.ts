// What the index holds of one trajectory. Its words are listed, so one word is found without reading any text. Filters
// of its fragments narrow a phrase, first to trajectories and then to turns. The words and the first filter are cut into
// stripes, so that a search reads one stripe of every trajectory, and the rest only of those that pass.
// Changing any of this, or what a word or a fragment is, needs a migration that empties "SearchEntry".
import { addToFilter, emptyFilter } from "./bloom-filter";
import { addAroundWord, addPunctuation, type FragmentSink } from "./fragments";
import { PARTS, type Part } from "./searched-texts";
import { eachWord, listedWord } from "./words";

const STRIPES = 64;
// Repeats are counted, so each distinct fragment has about twice as many.
const BITS_A_FRAGMENT = { stripe: 7, turn: 4 };

export const stripeOfFragment = (fragment: number): number => fragment & (STRIPES - 1);

/** By two characters, so that a word is in the stripe of its beginnings. Its first character is listed as a word too. */
export const stripeOfWord = (word: string): number =>
  (word.charCodeAt(0) * 11 + (word.length > 1 ? word.charCodeAt(1) * 5 : 0)) % STRIPES;

/** A stripe's list has this for each part that has the word. Without a part, it is what all of those contain. */
export const listing = (word: string, part?: Part): string =>
  `${part ? "KCTOR".charAt(PARTS.indexOf(part)) : ""} ${word}`;

export interface StoredText {
  /** The turn's number that it is stored under. */
  index: number;
  part: Part;
  text: string;
}

export interface SearchEntry {
  /** One for each turn's number, from 0. */
  turnFilters: Uint8Array[];
  stripes: { words: Uint8Array; filter: Uint8Array }[];
}

/** A growing list. A run has tens of thousands, and a plain array of them keeps the garbage collector busy. */
class Fragments implements FragmentSink {
  private all = new Int32Array(2 ** 15);
  length = 0;

  add(fragment: number): void {
    if (this.length === this.all.length) {
      const full = this.all;
      this.all = new Int32Array(2 * full.length);
      this.all.set(full);
    }
    this.all[this.length++] = fragment;
  }

  from(start: number): Int32Array {
    return this.all.subarray(start, this.length);
  }
}

export function buildEntry(turnCount: number, texts: StoredText[]): SearchEntry {
  const turns = Array.from({ length: turnCount + 1 }, (): StoredText[] => []);
  for (const text of texts) turns[text.index]?.push(text);
  const fragments = new Fragments();
  const words = new Map<Part, Set<string>>();

  const turnFilters = turns.map((turn) => {
    const before = fragments.length;
    for (const { text, part } of turn) {
      const seen = words.get(part) ?? new Set();
      words.set(part, seen);
      eachWord(text, true, (start, end) => {
        seen.add(listedWord(text, start, end));
        addAroundWord(text, start, fragments);
      });
      addPunctuation(text, fragments);
    }
    return turnFilter(fragments.from(before));
  });
  const lists = stripeLists(words);
  const stripes = stripeFilters(fragments.from(0)).map((filter, stripe) => ({
    words: Buffer.from(lists[stripe] ?? "", "latin1"),
    filter,
  }));
  return { turnFilters, stripes };
}

function turnFilter(fragments: Int32Array): Uint8Array {
  const filter = emptyFilter(fragments.length * BITS_A_FRAGMENT.turn);
  for (const fragment of fragments) addToFilter(filter, fragment);
  return filter;
}

function stripeFilters(fragments: Int32Array): Uint8Array[] {
  const filters = Array.from({ length: STRIPES }, () =>
    emptyFilter((fragments.length * BITS_A_FRAGMENT.stripe) / STRIPES),
  );
  for (const fragment of fragments) {
    const filter = filters[stripeOfFragment(fragment)];
    if (filter) addToFilter(filter, fragment);
  }
  return filters;
}

function stripeLists(words: Map<Part, Set<string>>): string[] {
  const lists = new Array<string>(STRIPES).fill("");
  for (const [part, seen] of words) {
    const mark = listing("", part);
    // The loop also reaches the first characters that it adds.
    for (const word of seen) {
      seen.add(word.charAt(0));
      lists[stripeOfWord(word)] += mark + word;
    }
  }
  return lists;
}
