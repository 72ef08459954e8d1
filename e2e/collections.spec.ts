import { expect } from "@playwright/test";
import { zipSync } from "fflate";
import { steps, SUBMIT, textRun } from "../tests/support/runs";
import { test } from "./filmroom";

test("a collection is renamed, and deleting it says what goes and spares its dataset", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(3), { task: "Doomed." })]);
  await filmroom.cli("approve", await filmroom.firstIn(collection), "--with-flagged");
  await filmroom.cli("dataset", "create", "survivor", "--collection", collection);

  await page.goto("/");
  await page.getByRole("button", { name: `Rename ${collection}` }).click();
  await page.getByLabel("Name", { exact: true }).fill("<b>Doomed</b> & co");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Delete <b>Doomed</b> & co" }).click();
  await expect(page.getByRole("dialog")).toContainText("Trajectories1Turns3Rewrites3Verdicts3");
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByText("Doomed")).toHaveCount(0);

  await page.goto("/datasets");
  await page.getByRole("link", { name: "survivor" }).click();
  const dataset = page.getByRole("region", { name: "Export" });
  await dataset.getByRole("button", { name: "Export" }).click();
  const file = await page.request.get(
    (await dataset.getByRole("link", { name: "train.jsonl" }).getAttribute("href"))!,
  );
  expect(await file.text()).toContain("cat part2.py");
});

test("an uploaded archive is reported by kind, and its odd characters show", async ({ page }) => {
  const run = Buffer.from(
    JSON.stringify(
      textRun([{ command: "cat odd", output: "nul\0here \x1b[31mred\x1b[0m \uD800" }, SUBMIT], {
        task: "Odd.",
      }),
    ),
  );
  const zip = zipSync({
    "odd.json": run,
    "same.json": run,
    "game.log": Buffer.from("hello"),
    "broken.json": Buffer.from("{"),
  });
  await page.goto("/import");
  await page
    .getByLabel("Files")
    .setInputFiles({ name: "runs.zip", mimeType: "application/zip", buffer: Buffer.from(zip) });
  await page.getByLabel("Collection").fill("Archive");
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByRole("region", { name: "Import report" })).toContainText(
    /Imported1.*Already here1Skipped1Failed1/,
  );
  await page.locator("summary", { hasText: "Skipped" }).click();
  await expect(page.getByText("runs.zip/game.log")).toBeVisible();

  await page.getByRole("link", { name: "Browse them" }).click();
  await page.getByRole("link", { name: "Odd.", exact: true }).click();
  await expect(page.getByRole("region", { name: "Turn 1" })).toContainText("nul␀here red \uFFFD");
  await expect(page.getByText("red", { exact: true })).toHaveCSS("color", "rgb(185, 28, 44)");
});
