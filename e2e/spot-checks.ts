import { expect, type Page } from "@playwright/test";

export async function draw(page: Page, tolerance: string, plan: RegExp) {
  await page.getByLabel("Tolerable defect rate").fill(tolerance);
  await page.getByRole("radio", { name: plan }).check();
  await page.keyboard.press("Enter");
  await page.waitForURL(/spot=\d+&trajectory/);
}

export async function answer(page: Page, keys: string, toGo: number) {
  await expect(page.getByText(`${toGo} to go`, { exact: true })).toBeVisible();
  await page.getByRole("article").waitFor();
  await page.keyboard.type(keys);
}
