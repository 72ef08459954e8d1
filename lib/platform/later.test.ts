import { expect, onTestFinished, test, vi } from "vitest";
import { nowOrLater } from "./later";
import { log } from "./log";

test("work that is done comes with the page", async () => {
  expect(await nowOrLater("The totals", Promise.resolve(0))).toEqual({ ready: 0 });
});

test("the page does not wait for work that is under way", async () => {
  let finish!: (value: number) => void;
  const given = await nowOrLater("The totals", new Promise<number>((resolve) => (finish = resolve)));
  finish(7);
  expect("coming" in given && (await given.coming)).toBe(7);
});

test("a failure is logged, and does not take the page with it", async () => {
  const logged = vi.spyOn(log, "error").mockImplementation(() => undefined);
  onTestFinished(() => logged.mockRestore());
  const given = await nowOrLater("The totals", Promise.reject(new Error("The database is away.")));
  expect("coming" in given && (await given.coming)).toBeNull();
  expect(logged).toHaveBeenCalledWith(expect.anything(), "The totals could not be counted");
});
