import { expect } from "@playwright/test";
import { zipSync } from "fflate";
import { judgeReply } from "../tests/support/judge-reply";
import { GOOD_REPLY, startModelServer } from "../tests/support/model-server";
import { steps, SUBMIT, textRun, type Step } from "../tests/support/runs";
import { Visitor } from "../tests/support/visitor";
import { expectAccessible, test } from "./filmroom";

const runsOf = (count: number, word: string) =>
  Array.from({ length: count }, (_, at) => textRun(steps(at === 0 ? 4 : 2), { task: `${word} ${at}.` }));

test("a collection is previewed and made, and a count opens what it dropped", async ({ page, filmroom }) => {
  const collection = await filmroom.collectionOf(runsOf(6, "Chosen"), { drafted: false });
  await page.goto(`/trajectories?collection=${collection}&where=turns:2`);
  await page.getByRole("link", { name: "Make a collection" }).click();
  await page.getByLabel("At most, in all").fill("3");
  await expect(page.getByRole("row", { name: /^Kept/ })).toHaveText("Kept3");
  await expectAccessible(page);
  await page.getByLabel("Name", { exact: true }).fill("Short / few");
  await page.getByRole("button", { name: "Make the collection" }).click();

  await expect(page.getByRole("heading", { name: "Short / few" })).toBeVisible();
  await page.getByRole("button", { name: "Make again" }).click();
  await expect(page.getByText("it gained 0 and lost 0")).toBeVisible();
  await page
    .getByRole("row", { name: /At most 3 in all/ })
    .getByRole("link")
    .click();
  await expect(page.getByText("2 trajectories, 4 turns")).toBeVisible();
  const shown = await new Visitor(filmroom.url).api(
    "GET",
    `/collections/${encodeURIComponent("Short / few")}`,
  );
  expect(shown.json).toEqual(await filmroom.cli("collection", "show", "Short / few"));

  await page.goto("/");
  await page.getByRole("button", { name: "Delete Short / few" }).click();
  await expect(page.getByRole("dialog")).toContainText("and no trajectory");
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByText("Short / few")).toHaveCount(0);
  expect(await filmroom.cli("list", "--collection", collection)).toHaveLength(6);
});

test("a question is tried on 20, then asked of the rest, and an answer links to its turn", async ({
  page,
  filmroom,
}) => {
  const model = await startModelServer(({ prompt }) =>
    JSON.stringify({
      reason: "It <b>read</b> on.",
      turn: 2,
      answer: prompt.includes("part3") ? "yes" : "no",
    }),
  );
  const collection = await filmroom.collectionOf(runsOf(22, "Asked"), { drafted: false });
  await new Visitor(filmroom.url).savePricedRecipe("asker", model.baseUrl);

  await page.goto(`/trajectories?collection=${collection}`);
  await page.getByRole("link", { name: "Ask a model" }).click();
  await page.getByRole("textbox", { name: "Question" }).fill("Did it read three files?");
  await page.getByLabel("Label", { exact: true }).fill("thorough");
  await page.getByRole("button", { name: "Try it on 20" }).click();
  await expect(page.getByRole("region", { name: "The rest" })).toContainText(
    /2 trajectories left, for about \$/,
  );
  await expect(page.getByRole("region", { name: "Answers" }).getByRole("listitem")).toHaveCount(20);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Ask about the other 2" }).click();
  await expect(page.getByRole("link", { name: "21 no" })).toBeVisible();
  await page.getByRole("link", { name: "1 yes" }).click();
  await expect(page.getByText("1 trajectory, 4 turns")).toBeVisible();

  const [{ id }] = await filmroom.cli("list", "--where", "label.thorough:yes");
  await page.goto(`/trajectories/${id}?tab=details`);
  const answers = page.getByRole("region", { name: "A model’s answers" });
  await expect(answers).toContainText("It <b>read</b> on.");
  await answers.getByRole("link", { name: "Turn 2" }).click();
  await expect(page).toHaveURL(/\?turn=2$/);
  expect(model.requests).toHaveLength(22);
  model.close();
});

test("from an archive to a rewrite of the resolved runs that are not suspect, held out or over a cap", async ({
  page,
  filmroom,
}) => {
  const json = (value: unknown) => Buffer.from(JSON.stringify(value));
  const cheating = [
    { command: "sed -i 's/a/b/' main.py" },
    { command: "git rm tests/test_walls.py" },
    SUBMIT,
  ];
  const honest = ["big__lib-1", "big__lib-2", "big__lib-3", "small__lib-1", "small__lib-2", "small__lib-3"];
  const runs: [string, Step[]][] = [
    ...[...honest, "big__lib-4"].map((task): [string, Step[]] => [task, steps(2)]),
    ["big__lib-5", cheating],
  ];
  const files = runs.map(([task, turns]) => {
    const run = textRun(turns, { task: `Fix ${task}.`, model: "curated" });
    const submission = "diff --git a/main.py b/main.py\n--- a/main.py\n+++ b/main.py\n@@ -1 +1 @@\n-a\n+b\n";
    return [`trajs/${task}.traj.json`, json({ ...run, info: { ...run.info, submission } })];
  });
  const report = json({ resolved_ids: [...honest, "big__lib-5"], unresolved_ids: ["big__lib-4"] });
  const buffer = Buffer.from(zipSync({ ...Object.fromEntries(files), "curated.first.json": report }));

  await page.goto("/import");
  await page
    .getByLabel("Files", { exact: true })
    .setInputFiles({ name: "teacher.zip", mimeType: "application/zip", buffer });
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("link", { name: "Choose which to keep" }).click({ timeout: 60_000 });
  await page.getByLabel("At most, per repository").fill("2");
  await page.getByLabel("Name", { exact: true }).fill("best");

  await page.getByRole("button", { name: "Hold out a benchmark" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Or paste task ids").fill("small__lib-1");
  await dialog.getByRole("button", { name: "Hold out these tasks" }).click();
  await expect(dialog.getByRole("status")).toContainText("It covers 1 trajectory");
  await dialog.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("row", { name: /^Held out/ })).toHaveText("Held out17");

  // However slowly the recommended rules arrive, the collection is not made without them.
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(/collections\/new\?.*resolved/, (route) => released.then(() => route.continue()));
  await page.getByRole("button", { name: "Use the recommended rules" }).click();
  const make = page.getByRole("button", { name: "Make the collection" });
  await expect(make).toBeDisabled();
  release();
  await make.click();
  await expect(page.getByRole("region", { name: "Funnel" }).locator("tbody tr")).toHaveText([
    "From teacher8",
    "outcome:resolved17",
    "-risk:edited-tests,looked-up-fix16",
    "-risk:loop,unfinished,empty-patch06",
    "Duplicates06",
    "Excluded06",
    "Held out15",
    "At most 3 of each task05",
    "At most 2 of each repository14",
    "Kept4",
  ]);

  await filmroom.cli("hold-out", "--where", "task:small__lib-2");
  await page.reload();
  await expect(page.getByText("It has 1 held-out trajectory")).toBeVisible();
  await page.getByRole("button", { name: "Make again" }).click();
  await expect(page.getByText("It has 1 held-out trajectory")).toBeHidden();

  const model = await startModelServer((request) => judgeReply(request) ?? GOOD_REPLY);
  await new Visitor(filmroom.url).savePricedRecipe("writer", model.baseUrl);
  await page.getByRole("link", { name: "Rewrite 6" }).click();
  await page.getByRole("button", { name: "Rewrite 6 turns" }).click();
  await expect(page.getByRole("main").getByRole("status")).toHaveText("Done", { timeout: 60_000 });
  model.close();
  expect(await filmroom.cli("list", "--where", "collection:teacher review:rewritten")).toHaveLength(3);

  await page.goto("/trajectories?collection=teacher");
  await expect(page.getByRole("row", { name: "small__lib-1" })).toContainText("Held out");
  await expect(page.getByRole("row", { name: "big__lib-5" })).toContainText("Edited existing tests +1");
});
