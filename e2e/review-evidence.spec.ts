import { expect } from "@playwright/test";
import { SUBMIT, textRun } from "../tests/support/runs";
import { expectAccessible, onTurn, openReview, test } from "./filmroom";

test("an unfolded observation numbers every line, and shows a long one whole", async ({ page, filmroom }) => {
  const lines = Array.from({ length: 1500 }, (_, at) => `entry ${at + 1} of the log`);
  const output = [...lines, `${"padding ".repeat(100)}FAR END`].join("\n");
  const run = textRun([{ command: "cat log", output }, SUBMIT], { task: "Unfold." });
  await openReview(page, await filmroom.collectionOf([run]));
  await page.keyboard.press("j");
  await onTurn(page, 2);
  const observation = page.getByRole("region", { name: "Observation" });
  await expect(observation).not.toContainText("FAR END");

  await page.keyboard.press("o");
  await expect(observation).toContainText("L200entry 200 of");
  await expectAccessible(page);
  // A long text is laid out as it comes into view, which moves its end.
  await expect(async () => {
    await page.keyboard.press("End");
    await expect(observation.getByText("FAR END")).toBeInViewport({ timeout: 1000 });
  }).toPass();
  await expect(observation).toContainText("L1450entry 1450 of");
});

test("a rejection is not drawn as a failed command, and with large text Approve stays beside Reject", async ({
  page,
  filmroom,
}) => {
  const run = textRun([{ command: "make", output: "Error 2", code: 2 }, SUBMIT], { task: "Marks." });
  await openReview(page, await filmroom.collectionOf([run]));
  await page.keyboard.type("x1");
  await onTurn(page, 2);
  const icon = (name: string) =>
    page.getByRole("navigation", { name: "Turns" }).getByRole("img", { name, exact: true }).innerHTML();
  expect(await icon("Rejected")).not.toBe(await icon("Failed"));

  const top = async (name: string) =>
    (await page.getByRole("button", { name, exact: true }).boundingBox())?.y;
  for (const size of [18, 20, 22, 24]) {
    await page.addStyleTag({ content: `html { font-size: ${size}px }` });
    expect(await top("Approve")).toBe(await top("Reject"));
  }
});
