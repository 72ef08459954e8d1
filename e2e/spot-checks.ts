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

/** Compares the rewrite on screen with the stored one, which a reviewer is told not to do. */
export async function isPlanted(page: Page, toGo: number): Promise<boolean> {
  await expect(page.getByText(`${toGo} to go`, { exact: true })).toBeVisible();
  const turn = Number((await page.getByRole("article").getAttribute("aria-label"))!.split(" ")[1]);
  await page.waitForURL(new RegExp(`turn=${turn}$`));
  const id = new URL(page.url()).searchParams.get("trajectory");
  const { turns } = await (await page.request.get(`/api/v1/trajectories/${id}`)).json();
  const words = (text: string) => text.replace(/\W/g, "");
  const shown = words((await page.locator("[data-sentence]").allTextContents()).join(""));
  const { obs, thought, act } = turns[turn - 1].rewrite;
  return shown !== words(obs + thought + act);
}
