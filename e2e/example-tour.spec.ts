import { expect } from "@playwright/test";
import { expectAccessible, test } from "./filmroom";

test("the bug-fixing example leads a newcomer through curation", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Remove the example" }).click();
  await page.getByRole("button", { name: "Load the example" }).click();
  const tour = page.getByRole("region", { name: "Start here" });
  await expect(tour).toBeVisible();
  await expectAccessible(page);

  for (const [stop, shown] of [
    ["See the tasks", "example__shelfmark-14"],
    ["Read a suspect patch", "assert abs(fine_cents(3) - 105) <= 1"],
    ["Compare two runs", /thorough-teacher[^]*hasty-teacher/],
    ["Spot a loop", "No replacement was performed"],
    ["Keep the good runs", /Recommended/i],
    ["Review their rewrites", "22 pending"],
  ] as const) {
    await page.goto("/");
    await tour.getByRole("link", { name: stop }).click();
    await expect(tour).toBeHidden();
    await expect(page.getByRole("main")).toContainText(shown);
  }
  await expect(page.getByRole("list", { name: "Findings" })).toBeVisible();
});
