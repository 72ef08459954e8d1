import { expect } from "@playwright/test";
import { steps, textRun } from "../tests/support/runs";
import { filterBy, test } from "./filmroom";

test("the table sorts, filters and pages on the server, and keeps its state in the address", async ({
  page,
  filmroom,
}) => {
  const runs = Array.from({ length: 60 }, (_, at) =>
    textRun(steps(at === 59 ? 70 : 2), {
      task: `Paged ${at}.`,
      model: at < 3 ? "maker/rare" : "maker/usual",
    }),
  );
  const collection = await filmroom.collectionOf(runs, { drafted: false });
  await page.goto(`/trajectories?collection=${collection}`);
  const names = page.getByRole("table").getByRole("link");
  await expect(names).toHaveCount(50);
  await page.getByRole("link", { name: "Next" }).click();
  await expect(names).toHaveCount(10);

  await page.getByRole("button", { name: "Turns" }).click();
  await expect(names).toHaveCount(50);
  await page.reload();
  await expect(names.first()).toHaveText("Paged 59.");

  await page.getByRole("link", { name: "maker/rare 3" }).click();
  await expect(names).toHaveCount(3);
  await filterBy(page, `collection:"${collection}" model:maker/rare part65.py`);
  await expect(page.getByText("No trajectory matches")).toBeVisible();
  await page.getByRole("checkbox", { name: "With maker/rare" }).click();
  await expect(names).toHaveText(["Paged 59.", "Turn 65"]);
});

test("an address that points nowhere is no dead end", async ({ page }) => {
  for (const address of ["/trajectories/gone", "/jobs/gone", "/review?trajectory=gone"]) {
    await page.goto(address);
    await expect(page.getByRole("link", { name: "Go to the overview" })).toBeVisible();
  }
  await page.goto("/trajectories?sort=nonsense&outcome=7");
  await expect(page.getByRole("table")).toBeVisible();
});
