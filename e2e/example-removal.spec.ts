import { expect } from "@playwright/test";
import { steps, textRun } from "../tests/support/runs";
import { expectAccessible, test } from "./filmroom";

const EXAMPLE = "Example: BattleSnake";

test("the example goes in one click, unless it was worked on, and never takes the user's runs", async ({
  page,
  filmroom,
}) => {
  const remove = page.getByRole("button", { name: "Remove the example" });
  await page.goto("/");
  await remove.click();
  await expect(page.getByText(EXAMPLE)).toHaveCount(0);

  await page.getByRole("button", { name: "Load the CodeClash example" }).click();
  await expect(page.getByText("Done", { exact: true })).toBeVisible();
  const [{ id }] = await filmroom.cli("list");
  await filmroom.cli("approve", id, "--turn", "1");
  await filmroom.cli(
    "import",
    filmroom.folderWith({ "mine.traj.json": textRun(steps(2)) }),
    "--collection",
    EXAMPLE,
  );
  await page.goto("/");
  await remove.click();
  const dialog = page.getByRole("dialog", { name: "Remove the example?" });
  await expect(dialog).toContainText("Kept, since you imported or chose them: 1 trajectory");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Keep it" }).click();
  expect(await filmroom.cli("list")).toHaveLength(13);

  await remove.click();
  await dialog.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(remove).toBeHidden();
  expect(await filmroom.cli("list", "--collection", EXAMPLE)).toHaveLength(1);
});
