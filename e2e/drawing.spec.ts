import { expect, type Page } from "@playwright/test";
import { observed, SUBMIT, toolRun } from "../tests/support/runs";
import { expectAccessible, onTurn, openReview, test } from "./filmroom";

// Each address is on the test's own server, so a request for one would go nowhere else.
const markup = (where: string) => `<img src=/planted/${where} onerror=alert(1)>`;
const FILE = `src/${markup("name")}.py`;
const RAW = '"replace_all":true';

function hostileRun(origin: string) {
  const image = `![plot](${origin}/planted/image.png)`;
  const prose = `**Look** at __init__\n\n${image} ${markup("prose")}\n\n[page](${origin}/planted/link) [run](javascript:alert(1))`;
  const given = {
    file_path: FILE,
    old_string: "x = 1",
    new_string: `x = "${markup("diff")}"`,
    replace_all: true,
  };
  const edit = { id: "edit", type: "function", function: { name: "Edit", arguments: JSON.stringify(given) } };
  const output = `${"working\n".repeat(20)}${markup("gap")}\n${"working\n".repeat(20)}ValueError: no`;
  const run = toolRun(
    [
      [
        { role: "assistant", content: prose, tool_calls: [edit] },
        { role: "tool", tool_call_id: "edit", content: observed({ output }) },
      ],
      SUBMIT,
    ],
    { task: `Hostile.\n\n${prose}` },
  );
  const submission = `--- a/${FILE}\n+++ b/${FILE}\n@@ -1 +1 @@ ${markup("heading")}\n-x = 1\n+${given.new_string}\n`;
  return { ...run, info: { ...run.info, submission } };
}

async function expectDrawnEdit(page: Page) {
  const main = page.getByRole("main");
  for (const text of [FILE, `x = "${markup("diff")}"`, "replace_all"]) await expect(main).toContainText(text);
  await expect(main).not.toContainText(RAW);
  await page.keyboard.press("w");
  await expect(main).toContainText(RAW);
  await main.getByRole("button", { name: "Raw" }).first().click();
  await expect(main).not.toContainText(RAW);
  await expect(main.locator("img, a[href^=javascript]")).toHaveCount(0);
}

test("hostile Markdown, diffs and file names stay text and cause no request", async ({ page, filmroom }) => {
  const planted: string[] = [];
  page.on("request", (request) => request.url().includes("planted") && planted.push(request.url()));
  const collection = await filmroom.collectionOf([hostileRun(filmroom.url)]);

  await openReview(page, collection);
  await onTurn(page, 1);
  await expectDrawnEdit(page);

  await page.getByRole("heading", { level: 1 }).getByRole("link").click();
  const turn = page.getByRole("region", { name: "Turn 1", exact: true });
  await expect(turn.locator("strong")).toHaveText("Look");
  await expect(turn).toContainText(`![plot](${filmroom.url}/planted/image.png) ${markup("prose")}`);
  await expect(turn).toContainText("[run](javascript:alert(1))");
  await turn.getByRole("link", { name: "page", exact: true }).hover();
  await expect(turn).toContainText("ValueError: no");
  await expect(turn).not.toContainText(markup("gap"));
  await turn.getByRole("button", { name: /^\d+ lines$/ }).click();
  await expect(turn).toContainText(markup("gap"));
  await page.keyboard.press("w");
  await expectDrawnEdit(page);
  await expectAccessible(page);

  await page.getByRole("link", { name: /^Patch/ }).click();
  const patch = page.getByRole("region", { name: "Patch" });
  for (const text of [FILE, markup("heading"), markup("diff")]) await expect(patch).toContainText(text);
  await expect(patch.getByRole("link", { name: "Turn 1" })).toBeVisible();
  await expect(patch.locator("img")).toHaveCount(0);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
  expect(planted).toEqual([]);
});
