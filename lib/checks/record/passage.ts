/** Where a text is in its trajectory. The task is the first message of turn 1's observation. */
export interface Address {
  turnIndex: number;
  part: "system" | "observation" | "command" | "result";
  message: number;
}

export interface Place extends Address {
  start: number;
  end: number;
}

// Colour codes, and line breaks as JSON writes them.
const NOISE = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]{0,20}[a-z]|\\\\n`, "g");
const isWordCharacter = (character = ""): boolean =>
  (character >= "a" && character <= "z") || (character >= "0" && character <= "9");

/** Lower case with no colour codes, and of the same length, so that offsets in it are offsets in the original. */
export function fold(text: string): string {
  return text
    .replaceAll("İ", "i")
    .toLowerCase()
    .replace(NOISE, (code) => " ".repeat(code.length));
}

/** A text to look things up in. Each look-up is one pass over it. */
export class Passage {
  private foldedText?: string;

  constructor(
    readonly text: string,
    readonly address: Address,
  ) {}

  get folded(): string {
    return (this.foldedText ??= fold(this.text));
  }

  /** Finds `needle`, which must be folded already, except inside a longer word or number. */
  findWhole(needle: string, { asPrefix = false } = {}): Place | undefined {
    const { folded } = this;
    for (
      let start = folded.indexOf(needle);
      start >= 0;
      start = folded.indexOf(needle, start + needle.length)
    ) {
      const end = start + needle.length;
      const isInside =
        (isWordCharacter(needle[0]) && isWordCharacter(folded[start - 1])) ||
        (!asPrefix && isWordCharacter(needle.at(-1)) && isWordCharacter(folded[end]));
      if (!isInside) return this.placeAt(start, end);
    }
  }

  findMatch(pattern: RegExp): Place | undefined {
    const match = pattern.exec(this.folded);
    return match ? this.placeAt(match.index, match.index + match[0].length) : undefined;
  }

  private placeAt(start: number, end: number): Place {
    const { turnIndex, part, message } = this.address;
    return { turnIndex, part, message, start, end };
  }
}

export type Finder = (passage: Passage) => Place | undefined;

export function findIn(passages: Passage[], find: Finder): Place | undefined {
  for (const passage of passages) {
    const place = find(passage);
    if (place) return place;
  }
}
