import { expect } from "@playwright/test";
import { SUBMIT, textRun } from "../tests/support/runs";
import { Visitor } from "../tests/support/visitor";
import { expectAccessible, test } from "./filmroom";

test("a task with mixed outcomes opens to two runs side by side", async ({ page, filmroom }) => {
  const task = "suite/empty#1";
  const run = (model: string, resolved: boolean, commands: string[]) => ({
    ...textRun([...commands.map((command) => ({ thought: `As ${model} sees it.`, command })), SUBMIT], {
      model,
      task: "Keep **empty** fields\n\n![logo](http://127.0.0.1:1/logo.png)",
    }),
    instance_id: task,
    resolved,
  });
  const runs = [
    run("careful", true, ["cat src/form.py", "sed -i 's/a/b/' src/form.py"]),
    run("hasty", false, ["head src/form.py", "sed -i 's/a/b/' src/view.py"]),
    textRun([SUBMIT], { task: "Nobody ran its tests." }),
  ];
  const collection = await filmroom.collectionOf(runs, { drafted: false });

  await page.goto(`/trajectories/tasks?collection=${collection}`);
  await expect(page.getByRole("table").getByRole("link", { name: "Nobody ran its tests." })).toBeVisible();
  await page.getByRole("link", { name: "Mixed outcomes 1" }).click();
  await expect(page.getByRole("row")).toHaveCount(2);
  await expectAccessible(page);
  await page.getByRole("link", { name: task }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(task);
  await expect(page.getByRole("strong")).toHaveText("empty");
  await expect(page.locator("main img")).toHaveCount(0);

  await page.getByRole("link", { name: "Side by side" }).click();
  await expect(page.getByRole("row", { name: "Edited" }).getByRole("cell")).toHaveText([
    "src/form.py",
    "",
    "src/view.py",
  ]);
  await page.getByRole("button", { name: /^B, turn 2/ }).click();
  await expect(page.getByText("As hasty sees it.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Patches" }).click();
  await expect(page.getByRole("region", { name: "Patches" })).toContainText("src/view.py");

  const listed = await filmroom.cli("tasks", "--collection", collection);
  expect(listed).toMatchObject([{ task, runs: 2, resolved: 1, unresolved: 1 }, { runs: 1 }]);
  const get = async (query: string) =>
    (await new Visitor(filmroom.url).api("GET", `/tasks?collection=${collection}&limit=1${query}`)).json;
  const first = await get("");
  expect(first.items).toEqual([listed[0]]);
  expect(await get(`&after=${first.next}`)).toEqual({ items: [listed[1]], next: null });
});
