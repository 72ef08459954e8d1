import { expect } from "@playwright/test";
import path from "node:path";
import { steps, textRun } from "../tests/support/runs";
import { expectAccessible, test } from "./filmroom";

const runOf = (task: string) => ({ ...textRun(steps(2), { task }), instance_id: task });

test("act on all that match and on rows ticked across pages, undo later, and label one by hand", async ({
  page,
  filmroom,
}) => {
  const runs = Array.from({ length: 52 }, (_, at) => runOf(`bulk__runs-${at}`));
  const collection = await filmroom.collectionOf(runs, { drafted: false });
  const listed = (where: string) => filmroom.cli("list", "--collection", collection, "--where", where);
  const choose = async (action: string) => {
    await page.getByRole("button", { name: "Actions" }).click();
    await page.getByRole("menuitem", { name: action }).click();
  };
  const dialog = page.getByRole("dialog");

  await page.goto(`/trajectories?collection=${collection}`);
  await choose("Label");
  await dialog.getByLabel("Name").fill("two words");
  await dialog.getByLabel("Value").fill("hard");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("only letters");
  await dialog.getByLabel("Name").fill("level");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Label level = hard: changed 52 trajectories.")).toBeVisible();

  await page.getByLabel("Select this page").check();
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page.getByRole("checkbox", { name: /^Select / })).toHaveCount(3);
  await page
    .getByRole("checkbox", { name: /^Select / })
    .last()
    .check();
  await choose("Hold out");
  await dialog.getByRole("button", { name: "Hold out" }).click();
  const toast = page.getByRole("listitem").filter({ hasText: "Hold out: changed 51 trajectories." });
  await toast.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Restored 51 trajectories.")).toBeVisible();
  await page.getByRole("button", { name: "Export" }).click();
  await page.waitForURL(/datasets\?ticked=/);
  const ticked = new URL(page.url()).search;
  expect((await (await page.request.get(`/api/v1/trajectories${ticked}`)).json()).items).toHaveLength(51);

  const [first] = await listed("label.level:hard");
  await page.goto(`/trajectories/${first.id}`);
  await page.getByRole("button", { name: "Edit the label level" }).click();
  await dialog.getByLabel("Value").fill("easy");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Note", exact: true }).click();
  await dialog.getByLabel("Note", { exact: true }).fill("<b>One line.</b>");
  await dialog.getByRole("button", { name: "Set note" }).click();
  await expect(page.getByRole("group", { name: "Labels and note" })).toContainText(/easy.*<b>One line/);

  await page.goto("/trajectories/history");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Undo Label level = hard" }).click();
  await expect(page.getByText("Restored 51 trajectories. Left 1 that changed again later.")).toBeVisible();
  expect(await listed("has:label.level")).toMatchObject([{ id: first.id, labels: { level: "easy" } }]);
});

test("hold out a benchmark, be told of a dataset that overlaps, and release it", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf(["a__b-1", "a__b-2", "a__b-3"].map(runOf), {
    drafted: false,
  });
  await filmroom.cli("dataset", "create", "early", "--collection", collection, "--target", "original");
  const file = path.join(filmroom.folderWith({ "lite.csv": "level;Instance ID\nhard;A__B-1\n" }), "lite.csv");
  const send = () => page.getByRole("button", { name: "Hold out these tasks" }).click();

  await page.goto("/trajectories/held-out");
  await page.getByLabel("Upload a list").setInputFiles(file);
  await send();
  await expect(page.getByText('"lite.csv" holds out 1 task. It covers 1 trajectory')).toBeVisible();
  await page.getByLabel("Or paste task ids").fill("a__b-2\nlater__run-7");
  await page.getByLabel("Name", { exact: true }).fill("lite.csv");
  await send();
  await page.getByRole("row", { name: "lite.csv" }).getByRole("link", { name: "2" }).click();
  await expect(page.getByText("All 2 matches")).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "Open the dataset" }).click();
  await page.waitForURL(/datasets\//);
  const warning = page.getByText('"early", version 1, trains on 2 held-out trajectories');
  await expect(warning).toBeVisible();
  const id = path.basename(page.url());
  expect(await (await page.request.get(`/api/v1/datasets/${id}`)).json()).toMatchObject({
    heldOutTrajectories: 2,
  });
  expect(await filmroom.cli("hold-out", "--tasks", file)).toMatchObject({ added: 0, datasets: [{ id }] });
  await page.goto(`/training?dataset=${id}`);
  await expect(warning).toBeVisible();

  await page.getByRole("link", { name: "See what is held out" }).click();
  await page.waitForURL(/held-out/);
  await expect(page).toHaveTitle(/Held out/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Release lite.csv" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Release" }).click();
  await expect(warning).toBeHidden();
  expect(await filmroom.cli("hold-out", "--list")).toMatchObject({ lists: [], datasets: [] });
});
