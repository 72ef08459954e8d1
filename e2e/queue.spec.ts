import { expect, type Page } from "@playwright/test";
import { steps, textRun } from "../tests/support/runs";
import { jsonLines } from "../tests/support/tree";
import { expectAccessible, onTurn, openReview, saved, test } from "./filmroom";

const statuses = async (filmroom, collection: string) => {
  const shown = await filmroom.shownIn(collection);
  return shown.map(({ turns }) => turns.map(({ rewrite }) => rewrite.status[0]).join("")).join(" ");
};

async function signInAs(page: Page, name: string) {
  await page.goto("/team");
  await page.getByRole("button", { name: /^Reviewing as/ }).click();
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: `Reviewing as ${name}` })).toBeVisible();
}

const paceOf = (page: Page, name: string) =>
  page.getByRole("region", { name: "Pace" }).getByRole("row", { name }).getByRole("cell").first();

test(
  "50 rapid verdicts, through a cut connection, lost answers and a reload, are each stored once",
  { tag: "@slow" },
  async ({ page, context, filmroom }) => {
    const collection = await filmroom.collectionOf([textRun(steps(51), { task: "Rapid." })]);
    await signInAs(page, "rapid");
    await openReview(page, collection);
    const approve = async (from: number, to: number) => {
      for (let turn = from; turn <= to; turn++) {
        await onTurn(page, turn);
        await page.keyboard.press("a");
      }
    };
    await approve(1, 20);
    await saved(page);
    await page.waitForResponse("**/api/review/advance", { timeout: 2000 }).catch(() => undefined);
    await context.setOffline(true);
    await approve(21, 28);
    await expect(page.getByText("Not saved yet: 8")).toBeVisible();

    // The server now gets each save, and the browser never hears so.
    await page.route("**/review?*", async (route) => {
      if (route.request().method() !== "POST") return route.continue();
      await route.fetch();
      await route.abort();
    });
    await context.setOffline(false);
    await approve(29, 31);
    await expect.poll(() => statuses(filmroom, collection)).toMatch(/^a{21}p/);
    await page.reload();
    await expect(page.getByText("11 changes unsaved")).toBeVisible();
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await approve(32, 50);
    await saved(page);

    expect(await statuses(filmroom, collection)).toBe(`${"a".repeat(50)}p`);
    await page.goto("/team");
    await expect(paceOf(page, "rapid")).toHaveText("50");
  },
);

test("two reviewers at once keep off each other's turns, give blind second opinions and settle", async ({
  page: cho,
  browser,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([
    textRun(steps(13), { task: "Hers." }),
    textRun(steps(2), { task: "His." }),
  ]);
  const dev = await (await browser.newContext({ baseURL: filmroom.url })).newPage();
  await signInAs(cho, "cho");
  await signInAs(dev, "dev");
  await dev.getByLabel("go to a second reviewer").fill("100");
  await dev.getByRole("button", { name: "Save" }).click();

  await Promise.all([cho.waitForResponse("**/api/review/advance"), openReview(cho, collection)]);
  await openReview(dev, collection);
  await expect(dev.getByRole("heading", { level: 1 })).toHaveText("His.");
  await Promise.all([cho.keyboard.press("a"), dev.keyboard.type("x1")]);
  await Promise.all([saved(cho), saved(dev)]);
  expect(await statuses(filmroom, collection)).toBe("apppppppppppp rp");

  const answers = [];
  cho.on("response", (response) => answers.push(response.text().catch(() => "")));
  await cho.goto(`/review?queue=second&collection=${collection}`);
  await cho.waitForURL(/turn=/);
  await expectAccessible(cho);
  expect(
    (await Promise.all(answers)).filter((text) =>
      /\\"reviewer\\":\\"dev|"reviewer":"dev|is filler/.test(text),
    ),
  ).toEqual([]);
  await cho.keyboard.press("a");
  await expect(cho.getByRole("heading", { name: "Nothing is waiting" })).toBeVisible();

  await cho.getByLabel("Queue").selectOption("Disagreements");
  await expect(cho.getByText("dev rejected this as superficial.")).toBeVisible();
  await cho.waitForURL(/turn=/);
  await cho.keyboard.type("x1");
  await expect(cho.getByRole("heading", { name: "Nothing is waiting" })).toBeVisible();
  await expect.poll(() => statuses(filmroom, collection)).toBe("apppppppppppp rp");
  await cho.goto("/team");
  await expect(cho.getByRole("row", { name: "cho and dev" })).toContainText("0 of 1");
  await expectAccessible(cho);
  await dev.context().close();
});

test("a rewrite that arrives during review replaces those ahead, and never the one being read", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([textRun(steps(4), { task: "Arrivals." })]);
  const id = await filmroom.firstIn(collection);
  await openReview(page, collection);
  await page.waitForLoadState("networkidle");
  const rows = [2, 3].map((turn) => ({
    trajectory: id,
    turn,
    obs: `Newer ${turn}.`,
    thought: "So.",
    act: "Explore.",
  }));
  await filmroom.cli("import-rewrites", `${filmroom.folderWith({ "new.jsonl": jsonLines(rows) })}/new.jsonl`);

  await page.keyboard.press("a");
  await expect(page.getByText("This turn now has another rewrite.")).toBeVisible();
  await expect(page.getByText("Newer")).toBeHidden();
  await page.keyboard.type("v");
  await expect(page.getByText("Newer")).toBeVisible();
  await page.keyboard.type("a");
  await expect(page.getByRole("article", { name: "Turn 3" })).toContainText("Newer 3.");
  await saved(page);
  expect(await statuses(filmroom, collection)).toBe("aapp");
});

test("by keyboard alone: comment, approve the rest and undo it, exclude, search, and resume", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([
    textRun(steps(4), { task: "First." }),
    textRun(steps(3), { task: "Other." }),
  ]);
  const heading = page.getByRole("heading", { level: 1 });
  await openReview(page, collection);
  await page.keyboard.press("c");
  await page.getByLabel("Comment", { exact: true }).waitFor();
  await page.keyboard.type("<b>odd</b>\n");
  await expect(page.getByText("ana: <b>odd</b>")).toBeVisible();

  await page.keyboard.press("Shift+A");
  await expect(page.getByRole("button", { name: "Approve 1 turn" })).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expect(page.getByRole("button", { name: "Approve 4 turns" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(heading).toHaveText("Other.");
  await page.waitForURL(/turn=/);
  await expect.poll(() => statuses(filmroom, collection)).toBe("aaaa ppp");
  await page.keyboard.press("z");
  await expect(page.getByText("7 pending")).toBeVisible();
  await page.waitForURL(/turn=/);

  await page.keyboard.type("x7");
  await expect(heading).toHaveText("First.");
  await expect(page.getByText("4 pending")).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Command, or text" }).waitFor();
  await expectAccessible(page);
  await page.keyboard.type("next turn\n");
  await onTurn(page, 2);
  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Text to find" }).waitFor();
  await page.keyboard.type("part3.py\n");
  await onTurn(page, 3);
  await expect(page.getByText("1 pending")).toBeVisible();

  await page.goto("/review");
  await onTurn(page, 3);
  await expect(page).toHaveURL(/search=part3/);
});

test("a skipped turn stays out of every later bulk verdict, and one given outside Review has its own undo", async ({
  page,
  filmroom,
}) => {
  const collection = await filmroom.collectionOf([
    textRun(steps(3), { task: "Skipped in." }),
    textRun(steps(2), { task: "Untouched." }),
  ]);
  await openReview(page, collection);
  await page.keyboard.press("s");
  await onTurn(page, 2);
  await page.keyboard.press("Shift+A");
  await page.getByLabel("Include flagged turns").check();
  await page.getByRole("button", { name: "Approve 2 turns" }).click();
  await expect(page.getByText("Undo it with z")).toBeVisible();

  await page.goto(`/trajectories?collection=${collection}`);
  await page.getByRole("button", { name: "Actions" }).click();
  await page.getByRole("menuitem", { name: "Bulk verdict…" }).click();
  await page.getByLabel("Include flagged turns").check();
  await expect(page.getByLabel("Include turns that you skipped (1)")).not.toBeChecked();
  await page.getByRole("button", { name: "Approve 2 turns" }).click();
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(page.getByText("Took back the verdict on 2 turns.")).toBeVisible();
  expect(await statuses(filmroom, collection)).toBe("paa pp");
});
