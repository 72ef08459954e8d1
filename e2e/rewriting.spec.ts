import { expect } from "@playwright/test";
import { judgeReply } from "../tests/support/judge-reply";
import { GOOD_REPLY, startModelServer } from "../tests/support/model-server";
import { steps, textRun } from "../tests/support/runs";
import { Visitor } from "../tests/support/visitor";
import { openReview, saved, test } from "./filmroom";

test("set up a provider, pilot, resume after a bad key, regenerate a turn and restore it", async ({
  page,
  filmroom,
}) => {
  let keyWorks = true;
  const model = await startModelServer((request) => {
    const { headers, prompt } = request;
    if (!keyWorks || headers.authorization !== "Bearer typed-key")
      return { status: 401, body: { error: { message: "Bad key" } } };
    return (
      judgeReply(request) ??
      `[Obs] ${prompt.includes("Say more") ? "Second" : "First"} wording here.\n[Thought] A reason.\n[Act] Explore.`
    );
  });
  const collection = await filmroom.collectionOf([textRun(steps(3), { task: "Piloted." })], {
    drafted: false,
  });
  const status = page.getByRole("main").getByRole("status");

  await page.goto("/settings");
  const provider = page.getByRole("region", { name: "OpenAI-compatible" });
  await provider.getByLabel("Base URL").fill(model.baseUrl);
  await provider.getByLabel("Key", { exact: true }).fill("typed-key");
  await provider.getByLabel("Model to test with").fill("writer");
  await provider.getByRole("button", { name: "Save and test" }).click();
  await expect(provider).toContainText("writer answered in");
  expect(await (await page.request.get("/settings")).text()).not.toContain("typed-key");

  await page.goto(`/rewrite?collection=${collection}`);
  await page.getByRole("link", { name: "New recipe" }).click();
  await page.getByLabel("Name", { exact: true }).fill("piloted");
  await page.getByLabel("Model", { exact: true }).fill("writer");
  await expect(page.getByLabel("$ a million tokens in")).toBeEmpty();
  await page.getByLabel("$ a million tokens in").fill("2");
  await page.getByLabel("$ a million tokens out").fill("10");
  await page.getByRole("button", { name: "Save the recipe" }).click();
  await page.getByRole("button", { name: "Run the pilot" }).click();
  await expect(page.getByRole("region", { name: "piloted v1" })).toContainText(
    "3 of 3 usable, 3 flagged · $3.00 a thousand usable rewrites, and $3.00 more to judge them",
  );

  await page.getByRole("link", { name: "Change it" }).click();
  await expect(page.getByLabel("$ a million tokens out")).toHaveValue("10");
  await page.getByLabel("Model", { exact: true }).fill("another");
  await expect(page.getByLabel("$ a million tokens out")).toBeEmpty();
  await page.goBack();

  await page.getByRole("link", { name: "Use it" }).click();
  await expect(page.getByText("Estimated from 3 earlier calls")).toBeVisible();
  keyWorks = false;
  await page.getByRole("button", { name: "Rewrite 3 turns" }).click();
  await expect(status).toHaveText("Paused");
  await expect(page.getByText("Bad key")).toBeVisible();
  keyWorks = true;
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(status).toHaveText("Done");

  await openReview(page, collection);
  await page.keyboard.press("g");
  await page.getByLabel("Note for the model").fill("Say more.");
  await page.getByRole("dialog").getByRole("button", { name: "Regenerate" }).click();
  const rewrite = page.getByRole("region", { name: "Rewrite" });
  await expect(rewrite).toContainText(/Version 2.*Second wording/);
  await page.keyboard.press("h");
  await expect(page.getByRole("dialog").getByRole("deletion")).toHaveText("First");
  await page.getByRole("button", { name: "Restore" }).click();
  await saved(page);
  await expect(rewrite).toContainText(/Version 1.*First wording/);
  model.close();
});

test("a job says that it waits for a rate limit, and that it stopped at its cap", async ({
  page,
  filmroom,
}) => {
  let isLimiting = true;
  const model = await startModelServer(() =>
    isLimiting
      ? { status: 429, headers: { "retry-after": "300" }, body: { error: { message: "Slow down" } } }
      : GOOD_REPLY,
  );
  const collection = await filmroom.collectionOf([textRun(steps(12), { task: "Capped." })], {
    drafted: false,
  });
  const script = new Visitor(filmroom.url);
  const recipe = await script.savePricedRecipe("capped", model.baseUrl);
  const request = { selection: { collection }, recipeId: recipe.id, maxCost: 0.06 };
  const { json: job } = await script.api("POST", "/rewrites", request);
  const status = page.getByRole("main").getByRole("status");

  await page.goto(`/jobs/${job.id}`);
  await expect(status).toHaveText("Waiting");
  await expect(page.getByText(/limiting requests.*Slow down/)).toBeVisible();
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(status).toHaveText("Paused");
  isLimiting = false;
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(status).toHaveText("Stopped at its cost cap");
  expect((await script.api("GET", `/jobs/${job.id}`)).json).toMatchObject({
    status: "done",
    outcome: "cost-cap",
  });

  await page.goto("/jobs");
  await expect(
    page.getByRole("listitem").filter({ hasText: collection }).filter({ hasText: "capped v1" }),
  ).toContainText("Stopped at its cost cap");
  await page.goto("/");
  await expect(page.getByText("capped v1")).toContainText(/Stopped at its cost cap.*\d+ not done/);
  await page.goto(`/jobs/${job.id}`);
  await page.getByLabel("New cap, $").fill("1");
  await page.getByRole("button", { name: "Raise the cap" }).click();
  await expect(status).toHaveText("Done");
  model.close();
});
