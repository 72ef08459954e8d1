import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./filmroom";

const EXAMPLE = "Example: BattleSnake";

for (const colorScheme of ["light", "dark"] as const) {
  test(`no page has a serious accessibility fault in ${colorScheme}`, async ({ page, filmroom }) => {
    const [{ id }] = await filmroom.cli("list", "--collection", EXAMPLE);
    await page.emulateMedia({ colorScheme });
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
    ]) {
      await page.goto(address);
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${address} ${id} ${nodes[0]!.html}`)).toEqual([]);
    }
  });
}

test("a new user finds work waiting, and removes the example in one click", async ({ page }) => {
  await page.goto("/");
  await expect(
    page.getByRole("listitem").filter({ hasText: EXAMPLE }).getByRole("link", { name: "Review 101" }),
  ).toBeVisible();
  await page.getByRole("button", { name: "Remove the example" }).click();
  await expect(page.getByText(EXAMPLE)).toHaveCount(0);
});
