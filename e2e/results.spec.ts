import { expect } from "@playwright/test";
import { evaluationRuns, tasksOf } from "../tests/support/evaluations";
import { Visitor } from "../tests/support/visitor";
import { expectAccessible, test } from "./filmroom";

test("two imported result sets lead to the next round's collection", async ({ page, filmroom }) => {
  /** As SWE-bench's harness leaves it: runs without outcomes, and one report. */
  async function importResults(model: string, marks: string) {
    const tasks = tasksOf("pair__web", marks);
    const marked = (mark: string) => Object.keys(tasks).filter((task) => tasks[task] === mark);
    const runs = evaluationRuns(model, tasks).map((run) => [
      `${run.instance_id}.traj.json`,
      { ...run, resolved: undefined },
    ]);
    const report = {
      submitted_ids: Object.keys(tasks),
      resolved_ids: marked("+"),
      unresolved_ids: marked("-"),
    };
    const folder = filmroom.folderWith({ ...Object.fromEntries(runs), [`${model}.eval.json`]: report });
    await filmroom.cli("import", folder, "--collection", model);
  }
  await importResults("pupil", "+ + - - - +");
  await importResults("untrained", "+ - + - -");
  await filmroom.collectionOf(evaluationRuns("mentor", tasksOf("pair__web", "+ + + + +")), {
    drafted: false,
  });
  await filmroom.cli("hold-out", "--where", "model:pupil task:pair__web-3");

  await page.goto("/");
  await page.getByRole("navigation", { name: "Places" }).getByRole("link", { name: "Results" }).click();
  const models = page.getByRole("group", { name: "Models" });
  await models.getByRole("link", { name: "pupil" }).click();
  await expect(page.getByLabel("Student")).toHaveValue("pupil");
  await models.getByRole("link", { name: "untrained" }).click();
  const result = page.getByRole("region", { name: "Result", exact: true });
  await expect(result).toContainText("Too few tasks differ");
  await expect(result.getByRole("definition")).toHaveText(["1", "1", "2", "1"]);
  await expect(page.getByRole("region", { name: "Left unpaired" })).toContainText("did not try");
  await expect(page.getByRole("region", { name: "Next round" })).toContainText("3 tasks: 1 held out");
  await expectAccessible(page);

  await page.getByRole("link", { name: "Side by side" }).first().click();
  await expect(page).toHaveURL(/trajectories\/compare/);
  await expect(page.getByRole("main")).toContainText("pair__web-3");
  await page.goBack();
  await page.getByRole("button", { name: "Make the collection" }).click();
  await expect(page.getByRole("main")).toContainText("From the runs of mentor on the 2 training tasks");
  await expect(page).toHaveURL(/collections\/\d+/);
  const kept = await filmroom.cli("list", "--collection", "round-2");
  expect(kept.map(({ task }: { task: string }) => task).sort()).toEqual(["pair__web-4", "pair__web-5"]);

  const script = new Visitor(filmroom.url);
  const { collection, ...compared } = await filmroom.cli(
    "compare",
    "pupil",
    "untrained",
    "--next-collection",
    "by-flag",
  );
  expect(compared).toMatchObject({ tasks: 5, both: 1, gained: 1, regressed: 1, neither: 2, p: 1 });
  expect((await script.api("GET", "/results/tasks?first=pupil&second=untrained")).json).toEqual(compared);
  const made = await script.api("POST", "/results/tasks/next-collection", { first: "pupil", name: "by-api" });
  expect([collection.trajectories, made.json.trajectories]).toEqual([2, 2]);
});
