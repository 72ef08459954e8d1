import { expect } from "@playwright/test";
import { soundThought, steps, textRun } from "../tests/support/runs";
import { jsonLines } from "../tests/support/tree";
import { expectAccessible, saved, test } from "./filmroom";
import { answer, draw, isPlanted } from "./spot-checks";

test("an answer is undone after a reload, and one that cannot pass is stopped early, shows its defects and misses, and is named at the next attempt", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(41), { task: "Failing." })], {
    drafted: false,
  });
  const id = await filmroom.firstIn(collection);
  const rows = steps(40).map((_, at) => ({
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
  await expect(page.getByText("That rate takes 127 turns to show, and this batch has 40.")).toBeVisible();
  await draw(page, "50", /^Read 19, 5 of them planted, and allow 0/);
  const first = page.url();
  await answer(page, "a", 19);
  await saved(page);
  await page.goto("/review?spot=1");
  await page.waitForURL(/turn=/);
  await answer(page, "z", 18);
  await page.waitForURL(first);
  // Every answer is wrong, so that there are both defects and misses to show.
  for (let toGo = 19; toGo > 2; toGo--) await answer(page, (await isPlanted(page, toGo)) ? "a" : "x2", toGo);
  await saved(page);
  const datasets = await page.context().newPage();
  await datasets.goto("/datasets");
  await expect(datasets.getByText("Spot check 1 is not finished, so it covers no turn yet.")).toBeVisible();
  await datasets.close();
  await page.getByRole("link", { name: "stop it now" }).click();
  await page.getByRole("button", { name: "Stop now" }).click();
  await expect(page.getByRole("region", { name: "Defects", exact: true })).toContainText(
    /By reason: ungrounded 1\d\. By recipe: imported 1\d\./,
  );
  await expect(page.getByRole("button", { name: "Regenerate the batch" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Planted defects" })).toContainText("Missed by");
  await expectAccessible(page);

  await page.goto(`/spot-checks?collection=${collection}`);
  await page.getByLabel("Tolerable defect rate").fill("50");
  await expect(page.getByText("This batch has had 1 attempt.")).toBeVisible();
  await expect(page.getByText("at 97.5% confidence")).toBeVisible();
  await expectAccessible(page);
});

test("one click measures the rules on planted defects, and says that they were mechanical", async ({
  page,
}) => {
  await page.goto("/checks");
  await page.getByRole("button", { name: "Measure the checks" }).click();
  await page.waitForURL(/jobs/);
  const table = page.getByRole("group", { name: "Planted defects caught" });
  await expect(table.getByRole("row", { name: /^All/ })).toContainText(
    /all mechanical\d+ of \d+ \([\d.]+–[\d.]+%\)Not measured/,
    { timeout: 30_000 },
  );
  await page.goto("/checks");
  await expect(table.getByRole("row")).toHaveCount(7);
  await expectAccessible(page);
});
