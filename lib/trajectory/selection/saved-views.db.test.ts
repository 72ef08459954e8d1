import { expect, test } from "vitest";
import { listViews, saveView } from "./saved-views";

test("a view is replaced only when that is asked for", async () => {
  const [first, second] = ["?sort=cost", "?sort=name"].map((query) => ({ name: "mine", query }));
  await saveView(first!);
  await saveView(first!);
  await expect(saveView(second!)).rejects.toMatchObject({ code: "conflict" });
  expect(await listViews()).toEqual([first]);

  await saveView({ ...second!, replace: true });
  expect(await listViews()).toEqual([second]);
});
