import { expect, type Page } from "@playwright/test";
import { soundThought, steps, textRun } from "../lib/testing/runs";
import { jsonLines } from "../lib/testing/tree";
import { expectAccessible, test } from "./filmroom";

async function draw(page: Page, tolerance: string, plan: RegExp) {
  await page.getByLabel("Tolerable defect rate").fill(tolerance);
  await page.getByRole("radio", { name: plan }).check();
  await page.keyboard.press("Enter");
  await page.waitForURL(/spot=\d+&trajectory/);
}

async function answer(page: Page, keys: string, toGo: number) {
  await expect(page.getByText(`${toGo} to go`, { exact: true })).toBeVisible();
  await page.getByRole("article").waitFor();
  await page.keyboard.type(keys);
}

test("on the example, with no model, a small spot check passes and lets its batch into a dataset", async ({
  page,
}) => {
  await page.goto("/spot-checks?collection=Example");
  await draw(page, "25", /^Read 10, and allow 0/);
  await expectAccessible(page);
  await page.keyboard.press("s");
  for (let toGo = 10; toGo > 0; toGo--) await answer(page, "a", toGo);

  await expect(page.getByRole("region", { name: "Result" })).toContainText(
    "0 defects in 10: under 24.2% of these 91 turns, at 95% confidence.",
  );
  await expectAccessible(page);
  await page.getByRole("link", { name: "Make a dataset" }).click();
  await expect(page.getByLabel("Turns that carry loss")).toHaveValue("audited");
  await expect(page.getByRole("main").getByRole("status").first()).toContainText("79 turns");
});

test("one that cannot pass is stopped early, shows its defects, and is named at the next attempt", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(21), { task: "Failing." })], {
    drafted: false,
  });
  const [{ id }] = await filmroom.cli("list", "--collection", collection);
  const rows = steps(20).map((_, at) => ({
    trajectory: id,
    turn: at + 1,
    obs: "No fault.",
    thought: soundThought(at + 1),
    act: "Go on.",
  }));
  await filmroom.cli(
    "import-rewrites",
    `${filmroom.folderWith({ "rows.jsonl": jsonLines(rows) })}/rows.jsonl`,
  );

  await page.goto(`/spot-checks?collection=${collection}`);
  await draw(page, "40", /^Read 6, and allow 0/);
  await answer(page, "x2", 6);
  await page.getByRole("link", { name: "stop it now" }).click();
  await page.getByRole("button", { name: "Stop now" }).click();
  await expect(page.getByRole("region", { name: "Defects" })).toContainText(
    "By reason: ungrounded 1. By recipe: imported 1.",
  );
  await expect(page.getByRole("button", { name: "Regenerate the batch" })).toBeVisible();

  await page.goto(`/spot-checks?collection=${collection}`);
  await expect(page.getByText("This batch has had 1 attempt.")).toBeVisible();
  await expect(page.getByText("at 97.5% confidence")).toBeVisible();
  await expectAccessible(page);
});
