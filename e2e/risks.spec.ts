import { expect } from "@playwright/test";
import { SUBMIT, textRun } from "../tests/support/runs";
import { test } from "./filmroom";

test("a risk shows its turn and evidence, and the weight follows when it is cleared", async ({
  page,
  filmroom,
}) => {
  const run = textRun([{ command: "ls" }, { command: "git rm tests/test_walls.py" }, SUBMIT], {
    task: "Risky.",
  });
  const collection = await filmroom.collectionOf([run], { drafted: false });
  const listed = async () => (await filmroom.cli("list", "--collection", collection))[0];
  await page.goto(`/trajectories/${(await listed()).id}`);
  await expect(page.getByRole("region", { name: "Turn 2" })).toContainText("was deleted");
  await page.getByRole("button", { name: "Risks: Edited existing tests" }).click();
  const risks = page.getByRole("dialog", { name: "Risks" });
  await expect(risks).toContainText("Turn 2: tests/test_walls.py was deleted.");

  await risks.getByRole("button", { name: "Clear: Edited existing tests" }).click();
  await expect(risks).toContainText("Cleared");
  await expect(page.getByRole("region", { name: "Turn 2" })).not.toContainText("was deleted");
  expect(await listed()).toMatchObject({ risks: [], weight: 1 });

  await risks.getByRole("button", { name: "Undo: Edited existing tests" }).click();
  await expect(page.getByRole("region", { name: "Turn 2" })).toContainText("was deleted");
  expect(await listed()).toMatchObject({ risks: ["edited-tests"], weight: 0.3 });
});
