import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { batched } from "./batched";

test("what arrives during a flush is the next batch, and a failure is only its own batch's", async () => {
  const batches: number[][] = [];
  let fail: (error: Error) => void;
  const add = batched<number>(async (items) => {
    if (batches.push(items) === 1) await new Promise((_, reject) => (fail = reject));
  });
  const first = add(1);
  await tick();
  const rest = [add(2), add(3)];
  await tick();
  expect(batches).toEqual([[1]]);

  fail(new Error("lost"));
  await expect(first).rejects.toThrow("lost");
  await Promise.all(rest);
  expect(batches).toEqual([[1], [2, 3]]);
});
