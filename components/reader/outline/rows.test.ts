import { expect, test } from "vitest";
import { outlineRows, rowIndexOf, stepFrom, type Row } from "./rows";

const LOOP = { from: 2, to: 4 };
const walk = (rows: Row[], turn: number, step: 1 | -1): number[] => {
  const next = stepFrom(rows, turn, step);
  return next === turn ? [turn] : [turn, ...walk(rows, next, step)];
};

test("a folded loop is one row and one step", () => {
  const rows = outlineRows(5, [LOOP], new Set());
  expect(rows).toEqual([0, 1, LOOP, 5]);
  expect(rowIndexOf(rows, 3)).toBe(2);
  expect([walk(rows, 0, 1), walk(rows, 5, -1)]).toEqual([
    [0, 1, 2, 5],
    [5, 2, 1, 0],
  ]);
});

test("an unfolded loop has a step for each turn", () => {
  const rows = outlineRows(5, [LOOP], new Set([2]));
  expect([walk(rows, 0, 1), walk(rows, 5, -1)]).toEqual([
    [0, 1, 2, 3, 4, 5],
    [5, 4, 3, 2, 1, 0],
  ]);
});

test("a step on from inside a closing loop does not go back", () => {
  expect(stepFrom(outlineRows(4, [LOOP], new Set()), 4, 1)).toBe(4);
});
