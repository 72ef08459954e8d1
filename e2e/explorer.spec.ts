import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { metadata, steps, SUBMIT, textRun } from "../tests/support/runs";
import { filterBy, test } from "./filmroom";

const EDIT = { command: "sed -i 's/a/b/' main.py" };
const CHECK = { command: "python -m py_compile main.py" };

let collection: string;
test.beforeAll(async ({ filmroom }) => {
  const folder = filmroom.folderWith({
    "metadata.json": metadata(
      [
        [1, 0, 0],
        [70, 25, 5],
      ],
      { id: "Explorer.1" },
    ),
    "players/red/red_r1.traj.json": textRun([EDIT, CHECK, EDIT, SUBMIT], { model: "explored/red" }),
    "players/red/changes_r1.json": {
      round: 1,
      full_diff: "",
      incremental_diff: "diff --git a/main.py b/main.py\n-a\n+<b>new line</b>",
    },
    "players/blue/blue_r1.traj.json": textRun([EDIT, CHECK, SUBMIT], { model: "explored/blue" }),
  });
  ({ collection } = await filmroom.cli("import", folder));
});

test("a bar on the behaviour page leads to its turns, and the trajectory says why it has its score", async ({
  page,
}) => {
  await page.goto(`/behavior?collection=${collection}`);
  const risks = page.getByRole("region", { name: "Risks" });
  await expect(risks.getByRole("row", { name: /Submitted unchecked/ })).toContainText("0% 0/1100% 1/1");
  await risks
    .getByRole("row", { name: /Submitted unchecked/ })
    .getByRole("link")
    .click();
  await page.getByRole("link", { name: "Turn 4" }).click();

  await expect(page.getByRole("region", { name: "Turn 4" })).toContainText("Submitted unchecked");
  await page.getByRole("link", { name: "Details" }).click();
  await expect(page.getByRole("region", { name: "Quality" })).toContainText("q = 0.625 w = 1.1");
  await expect(page.getByRole("list", { name: "Edits" }).getByRole("listitem")).toHaveText([
    /turn 1.*main\.py.*checked in turn 2/,
    /turn 3.*Unchecked/,
  ]);
  await expect(page.getByRole("region", { name: "Round", exact: true })).toContainText(
    /redWinner70blue25Draws 5.*\+<b>new line<\/b>/s,
  );
});

test("a query is written by keyboard from suggestions, and a mistake in it is pointed at", async ({
  page,
}) => {
  await page.goto(`/trajectories?collection=${collection}&teacher=explored/red`);
  const bar = page.getByRole("combobox", { name: "Search and filter" });
  const names = page.getByRole("table").getByRole("link");
  await expect(bar).toHaveValue(/^collection:\S+ model:explored\/red$/);
  await page.getByRole("checkbox", { name: "With explored/red" }).uncheck();
  await expect(names).toHaveCount(2);

  await page.keyboard.press("/");
  await page.keyboard.type(" -outc");
  for (const suggestion of [/^outcome:/, /^won1$/]) {
    await expect(page.getByRole("listbox")).toHaveAttribute("aria-busy", "false");
    await expect(page.getByRole("option").first()).toHaveText(suggestion);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  }
  await expect(names).toHaveText(["blue, round 1"]);

  await page.keyboard.type("tag:chek");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("search").getByRole("alert").locator("mark")).toHaveText("chek");
  await page.getByRole("button", { name: "Fix it" }).click();
  await expect(names).toHaveText(["blue, round 1", "Turn 2"]);
  await page.goBack();
  await expect(bar).toHaveValue(/ -outcome:won$/);

  await page.goto("/rewrite?where=-risk:lop");
  await expect(page.getByRole("search").getByRole("alert")).toContainText("Did you mean loop?");
});

test("a form is not sent while the query above it has a mistake, and an unknown name gets a hint", async ({
  page,
}) => {
  await page.goto(`/rewrite?collection=${collection}`);
  await filterBy(page, `collection:"${collection}" outcome:wonn`);
  await page.getByRole("button", { name: "Draft 7 turns" }).click();
  await expect(page.getByRole("combobox", { name: "Search and filter" })).toBeFocused();
  await page.getByRole("button", { name: "Fix it" }).click();
  await expect(page.getByRole("button", { name: "Draft 4 turns" })).toBeVisible();

  await filterBy(page, `collection:"${collection}" -model:explored/rde`);
  await expect(page.getByRole("search").locator("mark")).toHaveText("explored/rde");
  await page.getByRole("button", { name: "Fix it" }).click();
  await expect(page.getByRole("button", { name: "Draft 3 turns" })).toBeVisible();
});

test("columns hide, a view is saved, ticked rows go on, and the CSV follows the filter", async ({ page }) => {
  await page.goto(`/trajectories?collection=${collection}`);
  await filterBy(page, `collection:"${collection}" quality:>=0.8`);
  await expect(page.getByText("All 1 match")).toBeVisible();
  await expect(page.getByText("3 turns to rewrite")).toBeVisible();
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "Model", exact: true }).uncheck();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("link", { name: "CSV" })).toHaveAttribute("href", /columns=/);
  await page.getByRole("button", { name: "Views" }).click();
  await page.getByLabel("Name of the view").fill("Careful");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Careful", exact: true })).toBeVisible();

  await page.goto("/trajectories");
  await page.getByRole("button", { name: "Views" }).click();
  await page.getByLabel("Name of the view").fill("Careful");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Replace it" })).toBeVisible();
  await page.getByRole("link", { name: "Careful", exact: true }).click();
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["blue, round 1"]);
  await expect(page.getByRole("columnheader", { name: "Model" })).toHaveCount(0);

  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "CSV" }).click();
  expect(
    readFileSync(await (await downloading).path(), "utf8")
      .trim()
      .split("\n"),
  ).toEqual([expect.anything(), expect.stringContaining("explored/blue")]);

  await page.getByLabel("Select blue, round 1").check();
  await page.getByRole("link", { name: "Rewrite" }).click();
  await expect(page.getByRole("button", { name: "Draft 3 turns" })).toBeVisible();
});

test("search opens a 2,000-turn trajectory at its turn, and a 5 MB output unfolds whole", async ({
  page,
  filmroom,
}) => {
  const big = {
    command: "cat huge.log",
    output: `needle_in/the.output\n${"a line of the log\n".repeat(150_000)}HALFWAY\n${"a line of the log\n".repeat(150_000)}`,
  };
  const name = await filmroom.collectionOf([textRun(steps(2000).with(1499, big), { task: "Long." })], {
    drafted: false,
  });
  await page.goto(`/trajectories?collection=${name}`);
  await filterBy(page, `collection:"${name}" output:needle_in/the.out`);
  await expect(page.getByRole("link", { name: "Turn 1500" })).toBeVisible();
  await page.getByRole("link", { name: "Long." }).click();

  const turn = page.getByRole("region", { name: "Turn 1500" });
  await expect(turn).toBeInViewport();
  await expect
    .poll(() => page.evaluate(() => [...(CSS.highlights.get("search") ?? [])].map(String)))
    .toEqual(["needle_in/the.out"]);
  await turn.getByRole("button", { name: /^[\d,]+ lines$/ }).click();
  await expect.poll(() => turn.evaluate((element) => element.textContent!.includes("HALFWAY"))).toBe(true);

  await page.goto(page.url().replace(/search=[^#&]*/, "search=halfway"));
  const hitIsOnScreen = () => {
    const [range] = [...(CSS.highlights.get("search") ?? [])] as Range[];
    const box = range?.startContainer.parentElement!.closest(".overflow-y-auto")!.getBoundingClientRect();
    return (
      !!range &&
      range.getBoundingClientRect().top >= box!.top &&
      range.getBoundingClientRect().bottom <= box!.bottom
    );
  };
  await expect.poll(() => page.evaluate(hitIsOnScreen)).toBe(true);
});

test("a coefficient or a profile is changed in Settings, and re-scores as a job", async ({
  page,
  filmroom,
}) => {
  const weights = async () =>
    (await filmroom.cli("list", "--collection", collection)).map(({ weight }) => weight);
  const done = () => expect(page.getByRole("main").getByRole("status")).toHaveText("Done");
  await page.goto("/settings");
  await page.getByLabel("Most weight").fill("1.5");
  await page.getByRole("button", { name: "Save and re-score" }).click();
  await done();
  expect(await weights()).toEqual([1.5, 1.1]);

  await page.goto("/settings");
  await page.getByRole("button", { name: "Start from this" }).first().click();
  const save = async (profile: string) => {
    await page.getByLabel("Profile, as JSON").fill(profile);
    await page.getByRole("button", { name: "Save the profile" }).click();
  };
  await save("{");
  await expect(page.getByText("This is not valid JSON")).toBeVisible();
  await save(JSON.stringify({ name: "mine", arenas: ["BattleSnake"], scratch: ["main.py"] }));
  await done();
  // With main.py as scratch, nothing edits the product, and compiling it is no check.
  expect(await weights()).toEqual([1, 1]);

  await page.goto("/settings");
  await page.getByRole("button", { name: "Remove" }).click();
  await done();
});
