import { expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { python, tinyModel, TRAINER_ENVIRONMENT } from "../tests/support/python";
import { steps, textRun, toolRun } from "../tests/support/runs";
import { expectAccessible, test } from "./filmroom";

test.skip(!python, "There is no Python with the trainer's packages.");
test.describe.configure({ timeout: 300_000 });
const LONG = { timeout: 120_000 };

test.beforeAll(async ({ filmroom }) => {
  cpSync(tinyModel(), path.join(filmroom.home, "models/tiny"), { recursive: true });
  const runs = [textRun(steps(3), { task: "Taught." }), toolRun(steps(3), { task: "Taught by calls." })];
  await filmroom.cli(
    "dataset",
    "create",
    "lessons",
    "--target",
    "original",
    "--collection",
    await filmroom.collectionOf(runs),
  );
});

async function fillRun(page: Page, fields: Record<string, string>) {
  await page.goto("/datasets");
  await page.getByRole("link", { name: "lessons, version 1" }).click();
  await page.getByRole("link", { name: "Train", exact: true }).click();
  await page.getByText("All settings").click();
  for (const [label, value] of Object.entries({ Model: "local/tiny", "Tokens in a reply": "4", ...fields }))
    await page.getByLabel(label, { exact: true }).fill(value);
}

async function downloaded(page: Page, link: string) {
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: link }).click();
  return unzipSync(readFileSync(await (await downloading).path()));
}

const progressOf = (page: Page) => page.getByRole("region", { name: "Progress" });

test(
  "a real run is started, watched, cancelled, resumed from its checkpoint and downloaded",
  { tag: "@slow" },
  async ({ page }) => {
    await fillRun(page, { Epochs: "600", "Max steps": "", "Steps between checkpoints": "1000" });
    await expectAccessible(page);
    await page.getByRole("button", { name: "Train", exact: true }).click();
    const progress = progressOf(page);
    await expect(progress).toContainText(/of 600 · loss \d.*learning rate.*tokens a second.* left/, LONG);
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(progress.getByRole("status")).toHaveText("Cancelled");

    await page.getByRole("button", { name: "Resume" }).click();
    await expect(progress.getByRole("status")).toHaveText("Done", LONG);
    const log = await (
      await page.request.get(`${page.url().replace("/training/", "/api/runs/")}/log`)
    ).text();
    expect(log).toContain("resuming from the checkpoint at step");
    expect(log.match(/^Step \d+:/gm)).toHaveLength(600);
    await expect(page.getByRole("region", { name: "Evaluation" })).toContainText(
      /Base\d\.\d{3}.*Adapter\d\.\d{3}/,
    );
    await expect(page.getByRole("region", { name: "Sample replies" })).toContainText("All done.");
    await expectAccessible(page);
    expect(Object.keys(await downloaded(page, "Download the adapter"))).toContain(
      "adapter/adapter_model.safetensors",
    );
    await page.getByRole("link", { name: "lessons, version 1" }).click();
    await expect(page.getByRole("region", { name: "Runs" })).toContainText("600 of 600");
  },
);

test("a bundle trains elsewhere, its results are imported and give a CodeClash config, and runs are overlaid", async ({
  page,
  filmroom,
}) => {
  await fillRun(page, { "Max steps": "2" });
  await page.getByLabel("Where").selectOption("bundle");
  await page.getByRole("button", { name: "Make the bundle" }).click();
  const files = await downloaded(page, "Download the bundle");
  const id = page.url().split("/").at(-1);
  const folder = path.join(filmroom.folderWith(files), `filmroom-${id}`);
  execFileSync("python3", ["run.py"], {
    cwd: folder,
    env: { ...process.env, ...TRAINER_ENVIRONMENT },
    stdio: "pipe",
  });

  await page.getByLabel("Import its results").setInputFiles(path.join(folder, "config.json"));
  await expect(page.getByRole("region", { name: "Bundle" })).toContainText(
    "could not be read as a run's results.zip",
  );
  await page.getByLabel("Import its results").setInputFiles(path.join(folder, "output/results.zip"));
  await expect(progressOf(page)).toContainText("Donestep 2 of 2");

  await page.getByRole("link", { name: "Play a tournament" }).click();
  await expect(page.getByText("CodeClash was not found")).toBeVisible();
  await page.getByLabel("Rounds", { exact: true }).fill("7");
  await page.getByText("The config", { exact: true }).click();
  await expect(page.getByText("rounds: 7")).toBeVisible();
  await expectAccessible(page);
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the config" }).click();
  expect(readFileSync(await (await downloading).path(), "utf8")).toMatch(
    new RegExp(`rounds: 7.*hosted_vllm/filmroom-${id}`, "s"),
  );

  await expect(page.getByRole("list", { name: "Prompts and limits" })).toContainText("Both players get");
  const script = await page.request.get("/api/play-script");
  expect(await script.text()).toBe(readFileSync("trainer/play.py", "utf8"));

  const other = await filmroom.cli("train", "lessons", "--preset", "cpu-demo", "--on", "bundle");
  await page.goto("/training");
  for (const run of [id, other.run]) await page.getByLabel(`Overlay run ${run}`).check();
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByRole("listitem")).toHaveText([`lessons v1 · ${id}`, `lessons v1 · ${other.run}`]);
  const differences = page.getByRole("region", { name: "Settings that differ" });
  await expect(differences).toContainText("Max steps");
  await expect(differences).not.toContainText("Seed");
  await expect(page.getByRole("row", { name: other.run }).first()).toContainText(
    "It is evaluated when it finishes.",
  );
  await expectAccessible(page);
});

test("a path is refused, and an unknown model is explained", async ({ page }) => {
  await fillRun(page, { Model: "/etc" });
  await page.getByRole("button", { name: "Train", exact: true }).click();
  await expect(page.getByRole("region", { name: "New training run" })).toContainText(
    "put its folder in the data folder's",
  );
  await page.getByLabel("Model", { exact: true }).fill("nobody/nothing");
  await page.getByRole("button", { name: "Train", exact: true }).click();
  await expect(progressOf(page)).toContainText(
    "The model nobody/nothing could not be found. Check its name",
    LONG,
  );
});
