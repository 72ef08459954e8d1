import { randomLcg } from "d3-random";

const SYLLABLES = [..."bcdfghklmnprstvz"].flatMap((consonant) =>
  [..."aeiou"].map((vowel) => consonant + vowel),
);
const VOCABULARY = 200_000;
const GLUE = "the a of to in is that it and with when so because before but for not".split(" ");

/** The word of a rank, from 1. Commoner words are shorter. */
export function wordAt(rank: number): string {
  let word = "";
  for (let rest = rank + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
}

/** Seeded text whose words follow Zipf's law, as those of real code do, so that neither an index nor gzip has it easy. */
export class Writer {
  readonly random: () => number;

  constructor(seed: number) {
    // An LCG's first values are alike for seeds that are.
    this.random = randomLcg((seed * Math.SQRT2) % 1);
    for (let skipped = 0; skipped < 3; skipped++) this.random();
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  word(): string {
    return wordAt(Math.floor(VOCABULARY ** this.random()));
  }

  name(): string {
    return `${this.word()}_${this.word()}`;
  }

  prose(words: number): string {
    const text = Array.from({ length: words }, () => (this.random() < 0.45 ? this.pick(GLUE) : this.word()));
    return `The ${text.join(" ")}.`;
  }

  code(lines: number): string {
    const makers = [
      () => `def ${this.name()}(${this.word()}, ${this.word()}):`,
      () => `    ${this.word()} = self.${this.name()}(${this.word()}, ${this.between(0, 999)})`,
      () => `    if ${this.word()} in ${this.name()}:`,
      () => `        return ${this.word()}["${this.word()}"]`,
      () => `    # ${this.prose(7)}`,
    ];
    return Array.from({ length: lines }, () => this.pick(makers)()).join("\n");
  }
}
