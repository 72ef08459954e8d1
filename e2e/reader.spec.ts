import { expect, type Page } from "@playwright/test";
import { steps, SUBMIT, textRun, type Step } from "../tests/support/runs";
import { expectAccessible, test } from "./filmroom";

const STUCK = { command: "make", output: "make: *** No targets.", code: 2 };
const lines = (count: number) => "a line of the log\n".repeat(count);

/** Turns of very different heights, so that a list which guesses them would land elsewhere. */
const uneven = (count: number): Step[] =>
  steps(count).map((step, at) => ({ ...step, output: `${lines((at * 7) % 12)}contents ${at + 1}` }));

const turnCard = (page: Page, turn: number) =>
  page.getByRole("region", { name: `Turn ${turn}`, exact: true });

async function expectAt(page: Page, turn: number) {
  await expect(page).toHaveURL(new RegExp(`[?&]turn=${turn}(&|$)`));
  await expect(turnCard(page, turn)).toBeVisible();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  const topOf = async (name: string) =>
    (await page.getByRole("region", { name, exact: true }).boundingBox())!.y;
  await expect.poll(async () => (await topOf(`Turn ${turn}`)) - (await topOf("Turns"))).toBeCloseTo(12, -1);
}

test("a jump holds its turn when the list stops scrolling before it hears that turns have loaded", async ({
  page,
  filmroom,
}) => {
  // A busy browser can tell of the list's new height a frame late. Here it always does, and later.
  await page.addInitScript(() => {
    window.ResizeObserver = class extends ResizeObserver {
      constructor(callback: ResizeObserverCallback) {
        super((entries, observer) =>
          entries[0].target.parentElement?.ariaLabel === "Turns"
            ? setTimeout(callback, 400, entries, observer)
            : callback(entries, observer),
        );
      }
    };
  });
  const turns = uneven(450).map((step, at) =>
    at > 0 && at % 50 === 0 ? { ...STUCK, command: `make ${at}` } : step,
  );
  const collection = await filmroom.collectionOf([textRun(turns, { task: "Late." })], { drafted: false });
  await page.goto(`/trajectories/${await filmroom.firstIn(collection)}?turn=5`);
  await expectAt(page, 5);
  for (let turn = 51; turn < 450; turn += 50) {
    await page.keyboard.press("f");
    await expectAt(page, turn);
  }
});

test("keys, the summary and search lead to turns that were not loaded", async ({ page, filmroom }) => {
  const turns = uneven(300)
    .toSpliced(99, 5, ...Array<Step>(5).fill(STUCK))
    .with(149, { command: "sed -i 's/a/b/' main.py" })
    .with(199, { command: "cat huge.log", output: `${lines(3000)}the Hidden jog\n${lines(3000)}` })
    .with(249, { thought: "Another hidden jog.", command: "pytest", output: "=== 7 passed in 0.3s ===" });
  const collection = await filmroom.collectionOf([textRun(turns, { task: "Long." })], { drafted: false });
  const id = await filmroom.firstIn(collection);

  await page.goto(`/trajectories/${id}?turn=45#turn-45`);
  await expectAt(page, 45);
  await expect(turnCard(page, 45)).toContainText(/Look at part 45\..*cat part45\.py.*contents 45/s);
  // Turns 101 to 104 repeat turn 100, and are one step.
  for (const [key, turn] of [
    ["k", 44],
    ["f", 100],
    ["r", 101],
    ["j", 105],
    ["e", 150],
    ["Shift+F", 101],
  ] as const) {
    await page.keyboard.press(key);
    await expectAt(page, turn);
  }
  const current = page.getByRole("navigation", { name: "Outline" }).locator("[aria-current]");
  await expect(current).toHaveText(/101.*×4.*make/);
  await expect(current).toBeInViewport();
  await expectAccessible(page);

  // A wheel that turns while a jump is settling is not undone. Only a script in the page is surely quick enough.
  const lastTestRun = page.getByRole("link", { name: "Last test run: 7 passed" });
  await lastTestRun.evaluate(async (link: HTMLElement) => {
    link.click();
    await new Promise(requestAnimationFrame);
    const list = document.querySelector("[aria-label=Turns]")!;
    list.dispatchEvent(new WheelEvent("wheel", { bubbles: true }));
    list.scrollBy(0, -3000);
  });
  await expect(page).toHaveURL(/turn=2[34]\d/);

  await lastTestRun.click();
  await expectAt(page, 250);
  await turnCard(page, 250).hover();
  await page.mouse.wheel(0, -600);
  await expect(page).toHaveURL(/turn=24\d/);
  await expect(current).toHaveText(/^24\d/);

  await page.keyboard.press("/");
  await page.keyboard.type("hidden jog");
  await expect(page.getByRole("search").getByRole("status")).toHaveText("2 of 2");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/turn=200&search=hidden\+jog/);
  const matchOnScreen = () => {
    const [range] = [...(CSS.highlights.get("chosen") ?? [])] as Range[];
    const { x = 0, y = 0 } = range?.getBoundingClientRect() ?? {};
    return document.elementFromPoint(x + 2, y + 2)?.contains(range!.startContainer) && String(range);
  };
  await expect.poll(() => page.evaluate(matchOnScreen).catch(() => null)).toBe("Hidden jog");
  await expectAccessible(page);
});

test("runs are curated one after another, in the explorer's order", async ({ page, filmroom }) => {
  const runs = [3, 6, 4].map((count) =>
    textRun([...steps(count).slice(0, -1), SUBMIT], { task: `Of ${count}.` }),
  );
  const collection = await filmroom.collectionOf(runs, { drafted: false });
  await page.goto(`/trajectories?collection=${collection}&sort=turns&order=desc`);
  await page.getByRole("table").getByRole("link").first().click();
  await expect(turnCard(page, 1)).toBeVisible();

  await page.keyboard.press("j");
  await expectAt(page, 1);
  await page.keyboard.press("b");
  await expect(turnCard(page, 1)).toContainText("marked this as a bad action");
  await turnCard(page, 1).getByRole("button", { name: "Undo" }).click();
  await expect(turnCard(page, 1)).not.toContainText("marked this");
  await page.keyboard.press("j");
  await page.keyboard.press("b");
  await expect(turnCard(page, 2)).toContainText("marked this as a bad action");
  await expectAt(page, 2);

  await expect(page.getByRole("button", { name: "Previous trajectory" })).toBeDisabled();
  await page.keyboard.press("]");
  await expect(page.getByText(/ · 4 turns/)).toBeVisible();
  await expect(turnCard(page, 1)).toBeVisible();
  await page.keyboard.press("x");
  await page.getByRole("dialog").getByLabel("Reason").pressSequentially("hex junk]");
  await page.keyboard.press("Enter");
  await expect(page.getByText("excluded it: hex junk]")).toBeVisible();
  await page.keyboard.press("]");
  await expect(page.getByText(/ · 3 turns/)).toBeVisible();
  await expect(turnCard(page, 1)).toBeVisible();
  await page.keyboard.press("h");
  await expect(page.getByText("Held out for evaluation")).toBeVisible();

  const settings = { selection: { collection }, target: "original", include: "all" };
  const preview = await page.request.post("/api/datasets/preview", { data: settings });
  // Of the three runs, only the first is left, without its second turn.
  expect(JSON.parse((await preview.text()).split("\n")[0]!).preview.chosenTurns).toBe(5);
});
