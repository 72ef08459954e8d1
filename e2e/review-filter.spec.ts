import { expect } from "@playwright/test";
import { steps, textRun } from "../tests/support/runs";
import { jsonLines } from "../tests/support/tree";
import { expectAccessible, onTurn, openReview, saved, test } from "./filmroom";

const address = (path: string, query: Record<string, string>) => `${path}?${new URLSearchParams(query)}`;

test("a rejection's note takes digits, lines and composed text, and Enter saves it", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(4), { task: "Notes." })]);
  await openReview(page, collection);
  const note = page.getByLabel("Note");
  for (const key of ["x", "Shift+Digit2"]) await page.keyboard.press(key);
  await expect(note).toBeFocused();
  await expect(page.getByRole("button", { name: "Reject as ungrounded" })).toBeVisible();
  await page.keyboard.type("52 is not 46.");
  for (const key of ["Shift+Enter", "Control+3"]) await page.keyboard.press(key);
  await note.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.keyboard.type("See turn 1.");
  await expect(note).toHaveValue("52 is not 46.\nSee turn 1.");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await onTurn(page, 2);
  await page.keyboard.type("xn7 times.\n");
  await onTurn(page, 3);
  await saved(page);

  await page.reload();
  await onTurn(page, 3);
  await page.waitForLoadState("networkidle");
  await page.keyboard.press("k");
  await expect(page.getByText(/rejected this as other.*7 times\./)).toBeVisible();
  await page.keyboard.press("k");
  await expect(page.getByText(/rejected this as hindsight.*52 is not 46\.\sSee turn 1\./)).toBeVisible();
});

test("Shift+A takes only what the filter does, and the emptied queue says why", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(4), { task: "Filtered." })]);
  const main = page.getByRole("main");
  await page.goto(address("/review", { collection, where: "command:part2.py" }));
  await page.waitForURL(/turn=2/);
  await page.keyboard.press("Shift+A");
  await expect(page.getByRole("dialog")).toContainText(/match this queue’s filter, .*command:part2.py/);
  await page.getByLabel("Include flagged turns (1)").check();
  await page.getByRole("button", { name: "Approve 1 turn" }).click();
  await expect(main).toContainText(
    "No pending turn matches the filter, though its trajectories have 3 others.",
  );
  await expect(page.getByRole("link", { name: /^Review \d+ other turns/ })).toBeVisible();
  await expectAccessible(page);

  const id = await filmroom.firstIn(collection);
  await filmroom.cli("approve", id, "--with-flagged");
  await page.goto(address("/review", { collection }));
  await expect(main).toContainText("Every rewrite here has a verdict: 4 approved (4 in bulk), 0 rejected.");
  await page.goto(address("/review", { collection, where: "command:nowhere" }));
  await expect(main).toContainText("The filter matches no trajectory.");

  const unwritten = await filmroom.collectionOf([textRun(steps(2), { task: "Raw." })], { drafted: false });
  await page.goto(address("/review", { collection: unwritten }));
  await expect(main).toContainText("Nothing has been rewritten yet: 2 turns could be.");
  await expect(page.getByRole("link", { name: "Rewrite 2 turns" })).toBeVisible();
});

test("a queue whose last turn another reviewer has names them", async ({ page, browser, filmroom }) => {
  const collection = await filmroom.collectionOf([textRun(steps(1), { task: "Held." })]);
  const other = await (await browser.newContext({ baseURL: filmroom.url })).newPage();
  await other.context().addCookies([{ name: "filmroom-reviewer", value: "dev", url: filmroom.url }]);
  await openReview(other, collection);
  await page.goto(address("/review", { collection }));
  await expect(page.getByRole("main")).toContainText("The last turn in this queue is open with dev.");
  await other.context().close();
});

test("a group's Dismiss takes only what the filter does", async ({ page, filmroom }) => {
  const collection = await filmroom.collectionOf([textRun(steps(4), { task: "Grouped." })]);
  const id = await filmroom.firstIn(collection);
  const text = { obs: "It scored 700.", thought: "So the walls may be why it dies.", act: "Read on." };
  const rows = [1, 2, 3].map((turn) => ({ trajectory: id, turn, ...text }));
  await filmroom.cli("import-rewrites", `${filmroom.folderWith({ "new.jsonl": jsonLines(rows) })}/new.jsonl`);
  await page.goto(address("/checks", { collection, where: "command:part2.py" }));
  await page.getByRole("link", { name: "The number 700 is in nothing" }).click();
  await expect(page.getByText("Turns outside that filter are left as they are.")).toBeVisible();
  await page.getByRole("button", { name: "Dismiss on 1 turn" }).click();
  await expect(page.getByText("flag 0 pending turns")).toBeVisible();
  await page.goto(address("/checks", { collection }));
  await page.getByRole("link", { name: "The number 700 is in nothing" }).click();
  await expect(page.getByRole("button", { name: "Dismiss on 2 turns" })).toBeVisible();
});

test("the rail of a long trajectory is a window, with a way past each end", async ({ page, filmroom }) => {
  await openReview(page, await filmroom.collectionOf([textRun(steps(220), { task: "Long." })]));
  const rail = page.getByRole("navigation", { name: "Turns" });
  await rail.getByRole("button", { name: "120 later" }).click();
  await onTurn(page, 101);
  await rail.getByRole("button", { name: "20 later" }).click();
  await onTurn(page, 201);
  await expect(rail.getByRole("button")).toHaveCount(71);
  await expect(rail.locator("[aria-current]")).toBeInViewport();
  await rail.getByRole("button", { name: "150 earlier" }).click();
  await onTurn(page, 150);
});
