import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { startFilmroom, type Filmroom, type SharedFilmroom } from "./start-filmroom";

/** The production build, with the data of a first start at the top of each file. Any error in a page fails the test. */
export const test = base.extend<{ filmroom: Filmroom }, { shared: SharedFilmroom }>({
  shared: [
    async ({}, use) => {
      const shared = await startFilmroom();
      await use(shared);
      await shared.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  filmroom: [async ({ shared }, use, { file }) => use(await shared.lendTo(file)), { timeout: 120_000 }],
  baseURL: ({ filmroom }, use) => use(filmroom.url),
  page: async ({ page }, use, testInfo) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    page.on(
      "console",
      (message) =>
        message.text().includes("Content Security Policy") && errors.push(new Error(message.text())),
    );
    await use(page);
    // In place of a trace, which slows every test; `--trace on` records one.
    if (testInfo.status === "failed" && !page.isClosed())
      console.log(page.url(), (await page.locator("body").ariaSnapshot()).slice(0, 4000));
    expect(errors).toEqual([]);
  },
});

/** Opens the review screen, and waits until its keys work, which is when it writes its position to the address. */
export async function openReview(page: Page, collection: string) {
  await page.goto(`/review?collection=${encodeURIComponent(collection)}`);
  await page.waitForURL(/turn=/);
}

/** By default axe also describes every element that passed, and opens a second page to do it. */
export const axeOn = (page: Page) =>
  new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });

export async function expectAccessible(page: Page) {
  expect((await axeOn(page).analyze()).violations).toEqual([]);
}

export const onTurn = (page: Page, turn: number) =>
  expect(page.getByRole("article", { name: `Turn ${turn}`, exact: true })).toBeVisible();

export const saved = (page: Page) =>
  expect(page.getByRole("region", { name: "Verdict" }).getByRole("status")).toHaveText("Saved");

/** Replaces the search bar's query, and runs it. */
export async function filterBy(page: Page, query: string): Promise<void> {
  const bar = page.getByRole("combobox", { name: "Search and filter" });
  await bar.fill(query);
  await bar.press("Enter");
}
