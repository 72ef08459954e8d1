import { expect } from "@playwright/test";
import { axeOn, expectAccessible, test } from "./filmroom";
import { answer, draw, isPlanted } from "./spot-checks";

const EXAMPLE = "Example: BattleSnake";

test(
  "no page has a serious accessibility fault, in light or dark",
  { tag: "@slow" },
  async ({ page, filmroom }) => {
    // It checks 14 pages twice.
    test.slow();
    const id = await filmroom.firstIn(EXAMPLE);
    for (const address of [
      "/",
      "/import",
      "/trajectories",
      `/trajectories/${id}`,
      "/rewrite",
      `/review?trajectory=${id}&turn=5`,
      "/datasets",
      "/behavior",
      "/rewrite/recipe",
      "/settings",
      "/jobs",
      "/checks",
      "/spot-checks",
      "/team",
    ]) {
      await page.goto(address);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await expect(page.locator("html")).toHaveCSS("color-scheme", colorScheme);
        const axe = axeOn(page);
        // The themes differ in their colours alone.
        if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
        const { violations } = await axe.analyze();
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        expect(serious.map(({ id, nodes }) => `${address} ${colorScheme} ${id} ${nodes[0]!.html}`)).toEqual(
          [],
        );
      }
    }
  },
);

test("a new user finds work waiting", async ({ page }) => {
  await page.goto("/");
  await expect(
    page.getByRole("listitem").filter({ hasText: EXAMPLE }).getByRole("link", { name: "Review 101" }),
  ).toBeVisible();
});

test("on a laptop and a tablet, a collection's buttons cover nothing, and every screen is in reach", async ({
  page,
}) => {
  await page.goto("/");
  const row = page.getByRole("listitem").filter({ hasText: EXAMPLE });
  for (const width of [1280, 820]) {
    await page.setViewportSize({ width, height: 900 });
    // Playwright hovers only over what is on top.
    await row.getByText(/\d reviewed/).hover();
    await row.getByRole("img").hover();
  }
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(page.getByRole("heading", { name: "Settings" })).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("on the example, with no model, a small spot check passes and lets its batch into a dataset", async ({
  page,
}) => {
  await page.goto(`/spot-checks?collection=${EXAMPLE}`);
  await draw(page, "40", /^Read 23, 5 of them planted, and allow 0/);
  await expectAccessible(page);
  await page.keyboard.press("s");
  for (let toGo = 23; toGo > 1; toGo--) await answer(page, (await isPlanted(page, toGo)) ? "x1" : "a", toGo);
  const isLastPlanted = await isPlanted(page, 1);
  await answer(page, isLastPlanted ? "a" : "x1", 1);
  // That last one was a slip.
  await expect(page.getByRole("button", { name: "Finish" })).toBeFocused();
  await page.keyboard.press("z");
  await page.waitForURL(/spot=\d+&trajectory/);
  await answer(page, isLastPlanted ? "x1" : "a", 1);
  await expect(page.getByRole("button", { name: "Finish" })).toBeFocused();
  await page.keyboard.press("Enter");

  await expect(page.getByRole("region", { name: "Result" })).toContainText(
    `0 defects in 18${isLastPlanted ? "" : " (1 more marked, and then undone)"}, and 5 of 5 planted ones caught: under 38.8% of these 91 turns, at 95% confidence.`,
  );
  await expectAccessible(page);
  await page.getByRole("link", { name: "Make a dataset" }).click();
  await expect(page.getByLabel("Turns that carry loss")).toHaveValue("audited");
  await expect(page.getByText("78 turns from 9 trajectories will carry loss.")).toBeVisible();
});

test("a place's tabs keep the filter, and a tab that does not apply is in the menu", async ({ page }) => {
  await page.goto("/behavior?where=turns:>3&by=outcome");
  const tabs = page.getByRole("navigation", { name: "Tabs" });
  await tabs.getByRole("link", { name: "Explorer" }).click();
  await expect(page).toHaveURL("/trajectories?where=turns%3A%3E3");

  await page.goto("/checks");
  await expect(tabs.getByRole("link")).toHaveText(["Queue", "Findings", "Spot checks"]);
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("link", { name: "Team" }).click();
  await expect(tabs.getByRole("link", { name: "Team" })).toHaveAttribute("aria-current", "page");
});
