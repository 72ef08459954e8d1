import { expect } from "@playwright/test";
import {
  DROPPED_REPLY,
  parallel,
  REFUSED_REPLY,
  steps,
  SUBMIT,
  textRun,
  toolRun,
} from "../tests/support/runs";
import { jsonLines } from "../tests/support/tree";
import { expectAccessible, onTurn, openReview, saved, test } from "./filmroom";

const rewritesIn = async (filmroom, collection: string) => {
  const [{ turns }] = await filmroom.shownIn(collection);
  return turns.map(({ rewrite }) => rewrite);
};

test("approve, reject, skip, edit and undo by key", async ({ page, filmroom }) => {
  const collection = await filmroom.collectionOf([textRun(steps(6), { task: "Keys." })]);
  await openReview(page, collection);
  await expect(page.getByText("Rule-based draft")).toBeVisible();
  for (const [keys, turn] of [
    ["a", 2],
    ["x3", 3],
    ["s", 4],
    ["a", 5],
    ["z", 4],
    ["j", 5],
  ] as const) {
    await page.keyboard.type(keys);
    await onTurn(page, turn);
  }

  await page.keyboard.press("e");
  await page.getByLabel("[Thought]").fill("");
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("[Thought] is empty.");
  await page.keyboard.type("a keyed xs z");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("Edited by ana")).toBeVisible();
  await saved(page);
  expect(await rewritesIn(filmroom, collection)).toMatchObject([
    { status: "approved" },
    { status: "rejected" },
    { status: "pending" },
    { status: "pending" },
    { status: "pending", version: 2, thought: "a keyed xs z" },
    { status: "pending" },
  ]);

  await page.keyboard.press("z");
  await saved(page);
  await page.reload();
  await onTurn(page, 5);
  await expect(page.getByText("Version 1")).toBeVisible();
});

test("a held key gives one verdict", async ({ page, filmroom }) => {
  await openReview(page, await filmroom.collectionOf([textRun(steps(6), { task: "Held." })]));
  await page.keyboard.down("a");
  await onTurn(page, 2);
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down("a");
  await saved(page);
  await expect(page.getByText("5 pending")).toBeVisible();
});

test("undo reaches back into the previous trajectory, and from the end of the queue", async ({
  page,
  filmroom,
}) => {
  await openReview(
    page,
    await filmroom.collectionOf([
      textRun([SUBMIT], { task: "First." }),
      textRun([SUBMIT], { task: "Second." }),
    ]),
  );
  for (const [key, heading] of [
    ["a", "Second."],
    ["a", "Nothing is waiting for review"],
    ["z", "Second."],
    ["z", "First."],
  ]) {
    await page.keyboard.press(key);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading);
  }
  await expect(page.getByText("2 pending")).toBeVisible();
});

test("verdicts given while the connection is down are shown as unsaved, and stored when it is back", async ({
  page,
  context,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(4), { task: "Offline." })]);
  await openReview(page, collection);
  await page.waitForLoadState("networkidle");
  await context.setOffline(true);
  await page.keyboard.type("ax1");
  await expect(page.getByText("Not saved yet")).toBeVisible();
  await context.setOffline(false);
  await saved(page);
  expect(await rewritesIn(filmroom, collection)).toMatchObject([
    { status: "approved" },
    { status: "rejected" },
    { status: "pending" },
    { status: "pending" },
  ]);
});

test("text that arrives during review inherits no verdict, and a stale edit keeps its draft", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(3), { task: "Stale." })]);
  const id = await filmroom.firstIn(collection);
  await openReview(page, collection);
  await page.waitForLoadState("networkidle");
  const rows = [1, 2].map((turn) => ({
    trajectory: id,
    turn,
    obs: "Newer.",
    thought: "So.",
    act: "Explore.",
  }));
  await filmroom.cli("import-rewrites", `${filmroom.folderWith({ "new.jsonl": jsonLines(rows) })}/new.jsonl`);

  await page.keyboard.press("a");
  await expect(page.getByText("Your verdict is kept for the one that you saw")).toBeVisible();
  await page.keyboard.press("e");
  await page.getByLabel("[Obs]").fill("My draft.");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Your draft is kept")).toBeVisible();
  await expect(page.getByLabel("[Obs]")).toHaveValue("My draft.");
  expect(await rewritesIn(filmroom, collection)).toMatchObject([
    { obs: "Newer.", status: "pending" },
    { obs: "Newer." },
    {},
  ]);
});

test("sentences are paired, the word diff is split or unified, and an ordinary turn fits the screen", async ({
  page,
  filmroom,
}) => {
  const thought = "Perhaps something else. The snake starves early. Read the food logic.";
  await openReview(
    page,
    await filmroom.collectionOf([
      textRun([{ thought, command: "cat food.py" }, SUBMIT], { task: "A long task.\n".repeat(200) }),
    ]),
  );
  const [original, rewrite] = [
    page.getByRole("region", { name: "Original thought" }),
    page.getByRole("region", { name: "Rewrite" }),
  ];
  await expect(original.locator("[data-pair=dropped]")).toContainText("Perhaps something else.");
  await expect(original.locator("[data-pair=dropped]").getByRole("deletion")).toHaveCount(0);
  await expect(rewrite.locator("[data-pair]:not([data-pair=new])").first()).toContainText(
    "The snake starves early.",
  );
  await expect(page.getByRole("region", { name: "Command" })).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);

  await page.keyboard.press("m");
  await expect(original.getByRole("deletion")).toHaveText("Perhaps something else.");
  await expect(rewrite.getByRole("insertion").last()).toContainText("cat food.py");
  await expect(page.getByRole("region", { name: "Command" })).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("m");
  await expect(rewrite.getByRole("deletion")).toHaveText("Perhaps something else.");
  await expect(original).toBeHidden();
});

test("each awkward kind of turn has its own state", async ({ page, filmroom }) => {
  const heredoc = `cat <<'EOF' > big.py\n${"x = 1\n".repeat(100)}EOF`;
  const runs = [
    toolRun([
      parallel("p", [{ command: "ls", output: "<img src=x onerror=alert(1)>" }, { command: "pwd" }]),
      DROPPED_REPLY,
      { thought: `${"Long. ".repeat(2000)}MIDDLE ${"Long. ".repeat(2000)}`, command: heredoc },
      SUBMIT,
    ]),
    textRun([REFUSED_REPLY, SUBMIT], { task: "Refused." }),
  ];
  await openReview(page, await filmroom.collectionOf(runs));
  await expect(page.getByText("The agent wrote no reasoning")).toBeVisible();
  await expect(page.getByRole("heading", { name: "2 parallel commands" })).toBeVisible();
  await expect(page.getByText("onerror")).toBeHidden();
  await page.keyboard.press("r");
  await expect(page.getByText("<img src=x onerror=alert(1)>")).toBeVisible();

  await page.keyboard.press("j");
  await expect(page.getByText("The scaffold dropped a reply here")).toBeVisible();
  await expect(page.getByRole("button", { name: "Unfold the command" })).toBeVisible();
  await page.keyboard.press("o");
  await page.getByRole("button", { name: /characters in between/ }).click();
  await expect(page.getByRole("region", { name: "Original thought" })).toContainText("MIDDLE");

  await page.keyboard.press("]");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Refused.");
  await page.keyboard.press("k");
  await expect(page.getByText("refused this reply, so nothing ran")).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve", exact: true })).toBeDisabled();
});

test("going back shows verdicts as they now stand, at the turn that was left", async ({ page, filmroom }) => {
  await openReview(page, await filmroom.collectionOf([textRun(steps(4), { task: "Back." })]));
  await page.keyboard.type("x2");
  await onTurn(page, 2);
  await page.getByRole("link", { name: "Datasets" }).click();
  await expect(page.getByRole("heading", { name: "New dataset" })).toBeVisible();
  await page.goBack();
  await onTurn(page, 2);
  await expect(
    page.getByRole("navigation", { name: "Turns" }).getByRole("img", { name: "Rejected" }),
  ).toHaveCount(1);
});

test("a double click, or Space and Enter after a click, approve only the turn that was read", async ({
  page,
  filmroom,
}) => {
  await openReview(page, await filmroom.collectionOf([textRun(steps(6), { task: "Clicks." })]));
  await page.waitForLoadState("networkidle");
  await page.getByRole("button", { name: "Approve", exact: true }).dblclick();
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  await saved(page);
  await expect(page.getByText("5 pending")).toBeVisible();
});

test("a draft survives a reload, and an approval that follows its save at once is of the edit", async ({
  page,
  context,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(3), { task: "Quick." })]);
  await openReview(page, collection);
  await page.keyboard.press("e");
  await page.getByLabel("[Obs]").fill("Typed before the reload.");
  await page.reload();
  await expect(page.getByLabel("[Obs]")).toHaveValue("Typed before the reload.");

  await context.setOffline(true);
  for (const key of ["Control+Enter", "a"]) await page.keyboard.press(key);
  await context.setOffline(false);
  await saved(page);
  expect((await rewritesIn(filmroom, collection))[0]).toMatchObject({
    version: 2,
    obs: "Typed before the reload.",
    status: "approved",
  });
});
