import { highlight, type Language, type Token } from "../../platform/text/highlight";

/** How much one command or one patch may cost. Past these, code is not coloured, and then it is left out. */
export class Allowance {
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

  /** Whether there is still time for work on these lines. */
  spend(lines: string[]): boolean {
    if (this.whole) return this.whole.spend(lines);
    const total = lines.reduce((sum, line) => sum + cost(line), 0);
    if (total > this.colored) return false;
    this.colored -= total;
    return true;
  }

  async tokens(lines: string[], language: Language | null): Promise<Token[][]> {
    return language && this.spend(lines) ? highlight(lines, language) : plainTokens(lines);
  }
}

export const plainTokens = (lines: string[]): Token[][] => lines.map((text) => [{ text }]);

/** In characters. Even an empty line costs an element. */
const cost = (line: string): number => line.length + 20;
