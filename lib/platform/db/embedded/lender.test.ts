import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { IN_USE_FOR_MS, KEPT_FOR_PAGE_MS, Lender, SLICE_MS, type Borrower } from "./lender";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function lending() {
  const [lender, order] = [new Lender(), [] as string[]];
  async function hold(borrower: Borrower, name: string, ms: number) {
    const giveBack = await lender.borrow(borrower);
    order.push(name);
    await new Promise((done) => setTimeout(done, ms));
    giveBack();
  }
  return { lender, order, hold };
}

test("one borrower has it at a time: pages first, and each kind in order", async () => {
  const { order, hold } = lending();
  for (const name of ["job 1", "job 2", "page 1", "job 3", "page 2"])
    void hold(name.startsWith("job") ? "job" : "page", name, 10);
  await vi.advanceTimersByTimeAsync(9);
  expect(order).toEqual(["job 1"]);
  await vi.runAllTimersAsync();
  expect(order).toEqual(["job 1", "page 1", "page 2", "job 2", "job 3"]);
});

test("no job comes between a page's queries", async () => {
  const { order, hold } = lending();
  void hold("page", "first", 5).then(() =>
    setTimeout(() => void hold("page", "second", 5), KEPT_FOR_PAGE_MS - 1),
  );
  void hold("job", "job", 100);
  await vi.runAllTimersAsync();
  expect(order).toEqual(["first", "second", "job"]);
});

test("however busy the pages are, a job takes turns with them for half of the time", async () => {
  const { order, hold } = lending();
  const again = (borrower: Borrower): Promise<void> =>
    hold(borrower, borrower, 10).then(() => again(borrower));
  void again("page");
  void again("job");
  await vi.advanceTimersByTimeAsync(SLICE_MS - 1);
  expect(order).not.toContain("job");
  await vi.advanceTimersByTimeAsync(19 * SLICE_MS);
  expect(order.filter((name) => name === "job").length / order.length).toBeCloseTo(0.25, 1);
});

test("the pages are in use for a while after one has borrowed", async () => {
  const { lender, hold } = lending();
  void hold("job", "job", 1);
  await vi.advanceTimersByTimeAsync(1);
  expect(lender.pagesAreInUse).toBe(false);
  void hold("page", "page", 1);
  await vi.advanceTimersByTimeAsync(IN_USE_FOR_MS);
  expect(lender.pagesAreInUse).toBe(true);
  await vi.advanceTimersByTimeAsync(2);
  expect(lender.pagesAreInUse).toBe(false);
});
