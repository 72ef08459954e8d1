import { Option, type Command } from "commander";
import { listTasks } from "@/lib/curation/tasks/list-tasks";
import { CUTS, TASK_SORTS, taskRowSchema, taskViewSchema, type TaskRow } from "@/lib/curation/tasks/task-row";
import { parseInput } from "@/lib/platform/errors";
import { requireKnownNames } from "@/lib/trajectory/selection/known-names";
import { selectionSchema } from "@/lib/trajectory/selection/selection";
import { collectionOption, teacherOption, whereOption } from "../options";
import { print, table } from "../output";
import { withQuery } from "../run";

export function tasks(program: Command): void {
  program
    .command("tasks")
    .description("list tasks, with the outcomes of their runs")
    .addOption(collectionOption())
    .addOption(teacherOption())
    .addOption(whereOption())
    .addOption(new Option("--show <outcomes>", "only tasks whose runs ended this way").choices(CUTS))
    .addOption(new Option("--sort <column>", "what to order them by").choices(TASK_SORTS).default("runs"))
    .addOption(
      new Option("--order <direction>", "by default, numbers descend and names ascend").choices([
        "asc",
        "desc",
      ]),
    )
    .action((options: unknown) => {
      const [selection, view] = [parseInput(selectionSchema, options), parseInput(taskViewSchema, options)];
      return withQuery(selection.where, async () => {
        await requireKnownNames(selection);
        const rows = (await listTasks(selection, view)).rows.map((row) => taskRowSchema.parse(row));
        print(rows, () => (rows.length > 0 ? describe(rows) : "No tasks."));
      });
    });
}

function describe(rows: TaskRow[]): string {
  const cells = rows.map((row) => [
    ...[row.runs, row.resolved, row.unresolved, row.models.length].map(String),
    row.repository ?? "",
    row.title === row.task ? row.task : `${row.title} (${row.task})`,
  ]);
  return table([["RUNS", "RESOLVED", "UNRESOLVED", "MODELS", "REPOSITORY", "TASK"], ...cells]);
}
