import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { metadata, steps, textRun } from "../tests/support/runs";
import { scoreTable } from "../tests/support/score-table";
import { expectAccessible, test } from "./filmroom";

test("an uploaded score table is tallied, ranked, merged, compared and downloaded", async ({
  page,
  filmroom,
}) => {
  await page.goto("/import");
  const buffer = Buffer.from(
    scoreTable("first <b>pupil</b> elder WWWWWWWWWLLLTAA", "second alias elder WWL"),
  );
  await page.getByLabel("Files").setInputFiles({ name: "scores.csv", mimeType: "text/csv", buffer });
  await page.getByLabel("Collection").fill("Scores");
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("link", { name: "See the tournaments" }).click();
  const cells = page.getByRole("row", { name: "first" }).getByRole("cell");
  await expect(cells).toHaveText([
    "first",
    "<b>pupil</b> v elder",
    "<b>pupil</b> ahead: could be chance",
    "9",
    "3",
    "1",
    "2",
    "0.146",
    "75% (42–95%)",
    "11–3–1, p 0.057",
  ]);
  expect(await filmroom.cli("tournaments", "--collection", "Scores")).toContainEqual(
    expect.objectContaining({
      name: "first",
      players: ["<b>pupil</b>", "elder"],
      wins: 9,
      losses: 3,
      ties: 1,
      abnormal: 2,
      p: expect.closeTo(0.146),
    }),
  );
  await expectAccessible(page);

  await page.getByRole("link", { name: "first" }).click();
  await page.getByRole("link", { name: "From elder’s" }).click();
  await expect(page.getByRole("region", { name: "Tally" })).toContainText(
    "<b>pupil</b> won 9 rounds to 3, which could well be chance.",
  );
  await expectAccessible(page);

  await page.goto("/tournaments/standings");
  await expect(page.getByRole("link", { name: "elder (second)" })).toBeVisible();
  await page.getByRole("button", { name: "elder is one model" }).click();
  await expect(page.getByRole("region", { name: "Shared labels" })).toBeHidden();
  await page.getByLabel("This name").selectOption("alias");
  await page.getByLabel("Is the same model as").selectOption("<b>pupil</b>");
  await page.getByRole("button", { name: "Merge" }).click();
  await expect(page.getByRole("button", { name: "Separate alias" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /^11–4–1/ }).click();
  await expect(page.getByRole("region", { name: "Results" })).toContainText(
    "<b>pupil</b> won 2 tournaments to 0, which could well be chance. Settling it takes 4 more",
  );
  await expectAccessible(page);
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download as CSV" }).click();
  expect(readFileSync(await (await downloading).path(), "utf8")).toContain(
    '"With abnormal rounds","2–0–0","13–4–1"',
  );
});

test("a round says whose submission was invalid, and opens its diff and trajectory", async ({
  page,
  filmroom,
}) => {
  const folder = filmroom.folderWith({
    "metadata.json": metadata(
      [
        [0, 0, 100],
        [100, 0, 0],
      ],
      { id: "forfeit", invalidFor: "blue 1" },
    ),
    "players/blue/blue_r1.traj.json": textRun(steps(3), { task: "Forfeit." }),
    "players/blue/changes_r1.json": { round: 1, full_diff: "-def move():" },
  });
  await filmroom.cli("import", folder);
  await page.goto("/tournaments");
  await page.getByRole("link", { name: "forfeit" }).click();
  await expect(page.getByRole("region", { name: "Rounds" })).toContainText(
    "blue’s submission was invalid: main.py has no move",
  );
  await page.getByRole("link", { name: "Round 1" }).click();
  const work = page.getByRole("region", { name: "What blue did" });
  await expect(work).toContainText("-def move():");
  await work.getByRole("link", { name: "Trajectory of 3 turns" }).click();
  await expect(page.getByRole("heading", { name: "blue, round 1" })).toBeVisible();
});
