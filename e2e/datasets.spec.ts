import { expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { readFileSync } from "node:fs";
import path from "node:path";
import { steps, textRun } from "../tests/support/runs";
import { START, THINKING_TEMPLATE, tokenizerFor } from "../tests/support/tokenizer";
import { writeTree } from "../tests/support/tree";
import { expectAccessible, test } from "./filmroom";

const regionOf = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test("preview, freeze, look at a sample, export for a trainer, make the control and compare", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([
    textRun(steps(8), { task: "Built." }),
    textRun(steps(3), { task: "Held." }),
  ]);
  const [built, held] = await filmroom.cli("list", "--collection", collection);
  await filmroom.cli("approve", built.id, "--with-flagged");
  await page.goto(`/trajectories/${held.id}`);
  await page.getByRole("button", { name: "Hold out" }).click();
  await expect(page.getByText("Held out for evaluation")).toBeVisible();

  await page.goto(`/datasets?collection=${collection}`);
  const preview = regionOf(page, "Preview");
  await page.getByRole("button", { name: "ReAct with quality weights" }).click();
  await expect(preview).toContainText("8 turns from 1 trajectory will carry loss.");
  await expect(preview).toContainText("There is no validation split");
  await preview.getByText("Held out").click();
  await expect(preview.getByRole("link")).toHaveAttribute("href", new RegExp(held.id));
  await expectAccessible(page);
  await page.getByText("More settings").click();
  await page.getByLabel("Stride").fill("9");
  await expect(preview).toContainText("cannot be larger than the window");
  await page.getByLabel("Stride").fill("3");
  await page.getByLabel("Name").fill("built");
  await page.getByRole("button", { name: "Freeze and export" }).click();

  const sample = regionOf(page, "Sample");
  await expect(sample.locator("mark")).toHaveCount(6);
  await sample.getByRole("link", { name: "Next" }).click();
  await expect(sample).toContainText("Turns 3–8");
  await expectAccessible(page);

  const refusal = regionOf(page, "Export").getByRole("alert");
  await page.getByLabel("Format").selectOption("fireworks");
  await page.getByRole("button", { name: "Export", exact: true }).click();
  await expect(refusal).toContainText("needs at least 3 training rows");
  await page.reload();
  await expect(regionOf(page, "Export")).not.toContainText(/Failed|needs at least/);

  await page.getByLabel("Format").selectOption("LLaMA-Factory");
  await page.getByLabel("has no sample weights").check();
  await page.getByRole("button", { name: "Export", exact: true }).click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("group", { name: "LLaMA-Factory" }).getByRole("link", { name: "Download" }).click();
  expect(Object.keys(unzipSync(readFileSync(await (await downloading).path())))).toContain(
    "dataset_info.json",
  );

  await filmroom.cli("reject", built.id, "--turn", "2", "--reason", "other");
  await page.reload();
  await expect(page.getByRole("region", { name: "Since it was frozen" })).toContainText("Rejected1 turn");
  await page.getByRole("button", { name: "Make the matched control" }).click();
  await expect(sample.locator("mark").first()).toContainText("THOUGHT: Look at part 1.");
  const control = page.url();
  await page.getByRole("link", { name: "built, version 1" }).click();
  await page.getByRole("link", { name: "Open its control" }).click();
  await page.waitForURL(control);
  await page.getByLabel("Compare with").selectOption("built, version 1");
  await expect(page.getByRole("region", { name: "Trained turns" })).toContainText("Reworded8 turns");
  await expectAccessible(page);
});

test("the form starts from whole trajectories, shows a row for its student, and starts the next version", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(8), { task: "Formed." })], {
    drafted: false,
  });
  writeTree(path.join(filmroom.home, "tokenizers/local/thinker"), tokenizerFor(THINKING_TEMPLATE));
  await page.goto(`/datasets?collection=${collection}`);
  const [preview, row] = [regionOf(page, "Preview"), regionOf(page, "First row")];
  const freeze = page.getByRole("button", { name: "Freeze and export" });
  await expect(page.getByRole("button", { name: "Whole trajectories", pressed: true })).toBeVisible();
  await expect(page.getByLabel("Token limit")).toBeHidden();
  await preview.getByRole("button", { name: "Train on the original words" }).click();
  await expect(row.locator("mark")).toHaveCount(8);

  await page.getByLabel("Student", { exact: true }).selectOption("local/thinker");
  await expect(page.getByText("Reasoning in the think block")).toBeVisible();
  await page.getByText("More settings").click();
  await page.getByLabel("Reasoning").selectOption("In the reply");
  await page.getByLabel("System prompt").fill("You are a quokka.");
  await expect(row).toContainText(`${START}system You are a quokka.`);
  await page.getByLabel("Token limit").fill("16");
  await expect(preview).toContainText("The token limit of 16 leaves out every turn");
  await expect(freeze).toBeDisabled();
  await page.getByLabel("Token limit").fill("9000");
  await expect(row).toBeVisible();
  await page.getByLabel("Name").fill("formed");
  await page.getByLabel("Seed").fill("7");
  for (const label of ["Seed", "A loop’s repeats"]) await page.getByLabel(label).press("Enter");
  await expectAccessible(page);
  await freeze.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("formed, version 1");

  await page.getByRole("link", { name: "New version" }).click();
  await expect(page.getByRole("heading", { name: "New version, from formed, version 1" })).toBeVisible();
  await freeze.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("formed, version 2");
  const { items } = await (await page.request.get("/api/v1/datasets")).json();
  const [second, first, ...others] = items.filter(({ name }: { name: string }) => name === "formed");
  expect(others).toEqual([]);
  expect(first.settings).toMatchObject({ student: "local/thinker", maxTokens: 9000, seed: 7, window: null });
  expect(second.settings).toEqual(first.settings);
});

test("a run and its dataset are deleted, after saying what depends on each", async ({ page, filmroom }) => {
  const collection = await filmroom.collectionOf([textRun(steps(3), { task: "Deleted." })]);
  const id = await filmroom.firstIn(collection);
  await filmroom.cli("approve", id, "--with-flagged");
  await filmroom.cli("dataset", "create", "gone", "--collection", collection);
  await filmroom.cli("dataset", "control", "gone");
  const { run } = await filmroom.cli("train", "gone", "--preset", "cpu-demo", "--on", "bundle");
  const dialog = page.getByRole("dialog");
  const confirm = dialog.getByRole("button", { name: "Delete it" });
  async function askToDelete(): Promise<void> {
    await page.goto("/datasets");
    await page.getByRole("link", { name: "gone, version 1" }).click();
    await page.getByRole("button", { name: "Delete…" }).click();
    await expect(dialog.getByRole("list", { name: "Stays" })).toContainText("(control of gone, version 1)");
  }

  await askToDelete();
  await expect(confirm).toBeDisabled();
  await expectAccessible(page);
  await dialog.getByRole("listitem").filter({ hasText: run }).getByRole("link").click();
  await page.waitForURL(/training/);
  await page.getByRole("button", { name: "Delete…" }).click();
  await expect(dialog).toContainText("Its bundle, whose results can then not be imported.");
  await confirm.click();
  await page.waitForURL(/training$/);

  await askToDelete();
  await confirm.click();
  await page.waitForURL(/datasets$/);
  await expect(page.getByRole("link", { name: "gone, version 1" })).toBeHidden();
  await page.getByRole("link", { name: "gone-control, version 1" }).click();
  await expect(page.getByText("control of gone, version 1, which has been deleted")).toBeVisible();

  expect(await filmroom.cli("dataset", "delete", "gone-control", "--dry-run")).toMatchObject({
    deleted: false,
  });
  expect(await filmroom.cli("dataset", "delete", "gone-control")).toMatchObject({
    version: 1,
    deleted: true,
  });
  await filmroom.cli("dataset", "create", "gone", "--collection", collection, "--seed", "5");
  expect(await filmroom.cli("dataset", "create", "gone", "--from", "gone", "--window", "1")).toMatchObject({
    version: 3,
    samples: 3,
  });
});
