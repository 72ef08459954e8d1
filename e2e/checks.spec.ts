import { expect } from "@playwright/test";
import { startModelServer } from "../tests/support/model-server";
import { soundThought, steps, textRun } from "../tests/support/runs";
import { jsonLines } from "../tests/support/tree";
import { expectAccessible, openReview, test } from "./filmroom";

async function withRewrites(filmroom, run, rewrites) {
  const collection = await filmroom.collectionOf([run], { drafted: false });
  const id = await filmroom.firstIn(collection);
  const rows = rewrites.map((row) => ({
    trajectory: id,
    thought: soundThought(row.turn),
    act: "Take the next step.",
    ...row,
  }));
  await filmroom.cli(
    "import-rewrites",
    `${filmroom.folderWith({ "rewrites.jsonl": jsonLines(rows) })}/rewrites.jsonl`,
  );
  return { collection, id };
}

test("a seen specific leads to its line, however deep or early, and an unseen one stands out", async ({
  page,
  filmroom,
}) => {
  const filler = "nothing of note\n".repeat(3000);
  const run = textRun([
    { command: "ls", output: "planner.py" },
    { command: "python stats.py", output: `${filler}starved in 431 games\n${filler}` },
    { thought: "Fix `pray` in planner.py.", command: "cat planner.py", output: "def flood_fill" },
  ]);
  const { collection } = await withRewrites(filmroom, run, [
    { turn: 3, obs: "planner.py starved in 431 games, of 977, in flood_fill." },
  ]);
  await openReview(page, collection);
  const rewrite = page.getByRole("region", { name: "Rewrite" });
  const observation = page.getByRole("region", { name: "Observation" });
  await expect(rewrite.locator("[data-standing=unseen]")).toHaveText("977");

  await expect(rewrite.getByText("not seen", { exact: true })).toBeVisible();
  await expect(observation.locator("[data-cited]")).toHaveText("L3001starved in 431 games");
  await expect(observation.locator("[data-cited]")).toBeInViewport();
  await expect(rewrite).toContainText("turn 1 result L1 planner.py");
  await expect(rewrite).toContainText("not until turn 3 result L1 def flood_fill");

  await rewrite.getByRole("link", { name: "431" }).click();
  await expect(observation.locator("mark")).toHaveText("431");
  await expect(observation.locator("mark")).toBeInViewport();
  await rewrite.getByRole("link", { name: "planner.py" }).click();
  await expect(observation).toContainText("Seen earlier, in the result of turn 1");
  await page.keyboard.press("n");
  await page.keyboard.press("n");
  await expect(observation).toContainText("which the agent had not seen yet");
  await expect(observation.locator("mark")).toHaveText("flood_fill");

  await expect(page.getByLabel("Facts", { exact: true }).getByRole("definition")).toHaveText([
    "planner.py",
    "431977 (not seen)flood_fill (not seen)",
    "pray",
  ]);
  await expectAccessible(page);

  await page.keyboard.press("e");
  await page.getByLabel("[Obs]").fill("It starved in 555 games.");
  await expect(page.getByRole("list", { name: "Findings" })).toHaveText(/^ungrounded: The number 555[^:]*$/);
});

test("a group is read, dismissed, brought back and regenerated, and a check is switched off", async ({
  page,
  filmroom,
}) => {
  const rewrites = Array.from({ length: 22 }, (_, at) => ({ turn: at + 1, obs: `It scored ${700 + at}.` }));
  const { collection } = await withRewrites(filmroom, textRun(steps(24), { task: "Groups." }), rewrites);
  const server = await startModelServer();
  await filmroom.cli(
    "rewrite",
    "--collection",
    collection,
    "--provider",
    "openai",
    "--model",
    "m",
    "--base-url",
    server.baseUrl,
    "--limit",
    "0",
  );
  const checks = `/checks?collection=${encodeURIComponent(collection)}`;
  const done = () => expect(page.getByRole("main").getByRole("status")).toHaveText("Done");

  await page.goto(checks);
  await expect(page.getByRole("row", { name: /^ungrounded v2/ })).toContainText("22 of 22 · 84–100%");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Switch off ungrounded" }).click();
  await done();
  await page.goto(checks);
  await expect(page.getByText("No pending rewrite here has a finding.")).toBeVisible();
  await page.getByRole("button", { name: "Switch on ungrounded" }).click();
  await done();

  await page.goto(checks);
  await page.getByRole("link", { name: "The number 700 is in nothing" }).click();
  await expect(page.getByRole("article")).toHaveCount(20);
  await page.getByRole("button", { name: "Dismiss on 22 turns" }).click();
  await expect(page.getByText("flag 0 pending turns")).toBeVisible();
  await page.getByRole("button", { name: "Bring back on 22 turns" }).click();
  await page.getByRole("button", { name: "Regenerate them…" }).click();
  await page.getByRole("dialog").getByLabel("Judge").selectOption("none");
  await page.getByRole("button", { name: "Regenerate 22 turns" }).click();
  await done();
  expect(server.requests).toHaveLength(22);
  server.close();
});
