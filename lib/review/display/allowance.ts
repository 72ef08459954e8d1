import { highlight, type Language, type Token } from "../../platform/text/highlight";

/** How much one turn's commands or one patch may cost. Past these, code is not coloured, and then it is left out. */
export class Allowance {
  /** Ordinary code needs far less, but some text makes a grammar a hundred times slower. */
  private readonly time = { millisecondsLeft: 1500 };

  constructor(
    private colored: number,
    private shown: number,
    private readonly whole?: Allowance,
  ) {}

  /** A part of it, which shows at most this much. */
  share(shown: number): Allowance {
    return new Allowance(0, shown, this);
  }

  /** How many of these lines, from the first, are shown. */
  fit(lines: string[]): number {
    const over = lines.findIndex((line) => (this.shown -= cost(line)) < 0);
    const fitting = over < 0 ? lines.length : over;
    return this.whole?.fit(lines.slice(0, fitting)) ?? fitting;
  }

  /** Whether there is still room to colour and compare these lines. */
  spend(lines: string[]): boolean {
    if (this.whole) return this.whole.spend(lines);
    const total = lines.reduce((sum, line) => sum + cost(line), 0);
    if (total > this.colored) return false;
    this.colored -= total;
    return true;
  }

  async tokens(lines: string[], language: Language | null): Promise<Token[][]> {
    return this.color(lines, this.spend(lines) ? language : null);
  }

  /** For lines that `spend` has allowed. */
  async color(lines: string[], language: Language | null): Promise<Token[][]> {
    return language ? highlight(lines, language, (this.whole ?? this).time) : lines.map((text) => [{ text }]);
  }
}

/** In characters. Even an empty line costs an element. */
const cost = (line: string): number => line.length + 20;
