import type { TurnRange } from "@/lib/review/reader/turn-results";

/** A turn's number, or a loop's own row, which its turns follow only while it is unfolded. */
export type Row = number | TurnRange;

/** From the task, which is 0, to the last turn. `unfolded` names loops by their first turn. */
export function outlineRows(turnCount: number, loops: TurnRange[], unfolded: ReadonlySet<number>): Row[] {
  const starting = new Map(loops.map((loop) => [loop.from, loop]));
  const rows: Row[] = [];
  for (let turn = 0; turn <= turnCount; turn++) {
    const loop = starting.get(turn);
    if (loop) rows.push(loop);
    if (loop && !unfolded.has(loop.from)) turn = loop.to;
    else rows.push(turn);
  }
  return rows;
}

export const firstTurnOf = (row: Row): number => (typeof row === "number" ? row : row.from);

/** The index of the turn's own row, or of the folded loop that holds it. */
export const rowIndexOf = (rows: Row[], turn: number): number =>
  rows.findLastIndex((row) => firstTurnOf(row) <= turn);

/** The turn in the row above or below, so a folded loop is one step. */
export function stepFrom(rows: Row[], turn: number, step: 1 | -1): number {
  const index = rowIndexOf(rows, turn);
  const turns = (offset: number): number => firstTurnOf(rows[index + offset] ?? rows[index] ?? 0);
  // An unfolded loop's row stands for the same turn as the one below it.
  const found = turns(step) === turns(0) ? turns(2 * step) : turns(step);
  return step === 1 ? Math.max(found, turn) : found;
}
