import type { Cost } from "./site";

/** One size on one database. Each figure is printed as it comes, since a run is long. */
export class Report {
  readonly figures = new Map<string, number>();

  add(name: string, value: number): void {
    this.figures.set(name, value);
    console.error(`  ${name}: ${rounded(value)}`);
  }

  addCost(name: string, { seconds, peakMegabytes }: Cost, turns: number): void {
    this.add(`${name}, ms a turn`, (1000 * seconds) / turns);
    this.add(`${name}, peak MB`, peakMegabytes);
  }
}

export const rounded = (value: number): number => Number(value.toPrecision(3));

export function p95(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? NaN;
}

/** Figures by name, with a column for each run. */
export class Table {
  private readonly rows: Record<string, Record<string, number>> = {};

  addColumn(title: string, figures: Map<string, number>): void {
    for (const [name, value] of figures) (this.rows[name] ??= {})[title] = rounded(value);
  }

  print(): void {
    console.table(this.rows);
  }
}
