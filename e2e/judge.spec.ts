import { expect } from "@playwright/test";
import { judgeReply } from "../tests/support/judge-reply";
import { startModelServer } from "../tests/support/model-server";
import { soundThought, steps, textRun } from "../tests/support/runs";
import { Visitor } from "../tests/support/visitor";
import { expectAccessible, onTurn, openReview, saved, test } from "./filmroom";

test("a job judges and repairs by default, and the judge learns from a blind verdict", async ({
  page,
  filmroom,
}) => {
  // Turn 2 is repaired, and turn 3 never is.
  const model = await startModelServer((request) => {
    const judged = judgeReply(
      request,
      request.system.includes("reviewer_found") ? /All is|No fault/ : /All is/,
    );
    if (judged) return judged;
    const turn = Number(/turn (\d)/.exec(request.prompt)![1]);
    const isFaulty = turn === 3 || (turn === 2 && !request.prompt.includes("Nothing shows it"));
    return `[Obs] ${isFaulty ? "All is well" : "No fault was seen so far"}.\n[Thought] ${soundThought(turn)}\n[Act] Take the next step.`;
  });
  const collection = await filmroom.collectionOf([textRun(steps(4), { task: "Judged." })], {
    drafted: false,
  });
  const script = new Visitor(filmroom.url);
  const writer = await script.savePricedRecipe("ours", model.baseUrl);
  const done = () => expect(page.getByRole("main").getByRole("status")).toHaveText("Done");

  await page.goto(`/rewrite?collection=${collection}`);
  await expect(page.getByLabel("Judge", { exact: true })).toHaveValue("writer");
  await expect(page.getByText(/for the judge, and \$[\d.]+ for repairs/)).toBeVisible();
  await expect(page.getByText(/draft by rule|Rule-based/)).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Run the pilot" }).click();
  await expect(page.getByRole("region", { name: "ours v1" })).toContainText(
    "The judge passed 2 and faulted 2",
  );
  await expect(page.getByText(/^Judge (passed|faulted)$/)).toHaveText([
    /faulted/,
    /faulted/,
    /passed/,
    /passed/,
  ]);
  await page.getByRole("link", { name: "Use it" }).click();
  await page.getByRole("button", { name: "Rewrite 4 turns" }).click();
  await done();
  const outcomes = page.getByRole("region", { name: "Judging and repair" });
  await expect(outcomes.getByRole("definition")).toHaveText(["2", "1", "1", "0"]);
  await expect(outcomes.getByRole("link")).toHaveText(/^Turn 3 of/);

  await openReview(page, collection);
  await expect(page.getByText("Judge passed")).toBeVisible();
  await page.keyboard.press("a");
  await onTurn(page, 2);
  await page.keyboard.press("h");
  await expect(page.getByRole("region", { name: "Left version" })).toContainText("Nothing shows it.");
  await page.keyboard.press("Escape");
  await page.keyboard.press("a");
  await saved(page);

  await page.goto("/team");
  await page.getByLabel("go to a second reviewer").fill("100");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: /^Reviewing as/ }).click();
  await page.getByLabel("Your name").fill("dev");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Reviewing as dev" })).toBeVisible();
  const received: string[] = [];
  await page.route(/\/(review|api\/)/, async (route) => {
    const response = await route.fetch();
    received.push(await response.text());
    await route.fulfill({ response });
  });
  await page.goto(`/review?queue=second&collection=${collection}`);
  await page.waitForURL(/turn=/);
  const { trajectory, turn } = Object.fromEntries(new URL(page.url()).searchParams);
  const statuses = await page.evaluate(async (url) => {
    const body = JSON.stringify({ obs: "All is well.", thought: "So.", act: "Go." });
    const asked = [fetch(`${url}/history`), fetch(`${url}/check`, { method: "POST", body })];
    return (await Promise.all(asked)).map(({ status }) => status);
  }, `/api/trajectories/${trajectory}/turns/${turn}`);
  expect(statuses).toEqual([409, 409]);
  await expect(page.getByRole("region", { name: "Rewrite" })).not.toContainText("Judge passed");
  const first = page.url();
  await page.keyboard.type("x1");
  await page.waitForURL((url) => url.href !== first);
  await page.keyboard.type("x1");
  await expect(page.getByRole("heading", { name: "Nothing is waiting" })).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
  const wire = received.join("").replaceAll("\\", "");
  expect(wire).toContain('"judgePassed":null');
  expect(wire).not.toMatch(
    /"judgePassed":(true|false)|"(basis|check)":"judge"|Nothing shows it|It looks next/,
  );

  await page.goto("/checks");
  const card = page.getByRole("region", { name: "The judge against your reviewers" });
  await card.getByText("2 disagreements").click();
  await card.getByRole("button", { name: "Add as an example" }).first().click();
  await expect(card.getByText("An example of ours judge v1")).toBeVisible();
  await expectAccessible(page);
  await card.getByRole("button", { name: "Try it on past verdicts" }).click();
  await done();
  await expect(page.getByText("1 of 1 blind verdict answered")).toBeVisible();
  await expect(page.getByRole("rowheader", { name: /ours/ })).toHaveText([
    "ours judge v1",
    "The model of ours v1",
  ]);

  await page.goto(`/rewrite?collection=${collection}`);
  await expect(page.getByLabel("Recipe", { exact: true }).getByRole("option")).toHaveText([
    "ours v1 (writer)",
  ]);
  await page.getByRole("link", { name: "Change this judge" }).click();
  await page.getByLabel("Reasoning effort").selectOption("high");
  await page.getByRole("region", { name: "Examples" }).getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Save the judge" }).click();
  await expect(page.getByLabel("Judge", { exact: true }).locator(":checked")).toHaveText(
    "ours judge v2 (writer)",
  );

  const recipeId = Number(await page.getByLabel("Judge", { exact: true }).inputValue());
  expect(recipeId).not.toBe(writer.id);
  const { json: job } = await script.api("POST", "/judgements", { selection: {}, recipeId, again: true });
  await page.goto(`/jobs/${job.id}`);
  await done();
  expect(model.requests.at(-1)!.system).not.toContain("reviewer_found");
  model.close();
});
