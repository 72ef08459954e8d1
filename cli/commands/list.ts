import type { Command } from "commander";
import { parseInput } from "@/lib/platform/errors";
import { allTrajectories } from "@/lib/trajectory/list-trajectories";
import type { TrajectoryRow } from "@/lib/trajectory/model/trajectory-row";
import { requireKnownNames } from "@/lib/trajectory/selection/known-names";
import { selectionSchema } from "@/lib/trajectory/selection/selection";
import { listedTrajectory } from "@/lib/workflows/published/trajectory";
import { collectionOption, teacherOption, whereOption } from "../options";
import { print, table } from "../output";
import { withQuery } from "../run";

export function list(program: Command): void {
  program
    .command("list")
    .description("list trajectories")
    .addOption(collectionOption())
    .addOption(teacherOption())
    .addOption(whereOption())
    .option("--search <text>", "only those that contain this text")
    .action((options: unknown) => {
      const selection = parseInput(selectionSchema, options);
      return withQuery(selection.where, async () => {
        await requireKnownNames(selection);
        const rows: TrajectoryRow[] = [];
        for await (const row of allTrajectories(selection)) rows.push(row);
        print(rows.map(listedTrajectory), () => (rows.length > 0 ? describe(rows) : "No trajectories."));
      });
    });
}

function describe(rows: TrajectoryRow[]): string {
  const cells = rows.map((row) => [
    row.id,
    row.model ?? "",
    row.outcome ?? "",
    `${row.turns}`,
    row.quality.toFixed(2),
    `${row.pending}`,
    `${row.approved}`,
    row.risks.join(","),
    row.duplicateOf ? `${row.title} (duplicate of ${row.duplicateOf})` : row.title,
  ]);
  return table([
    ["ID", "MODEL", "OUTCOME", "TURNS", "QUALITY", "PENDING", "APPROVED", "RISKS", "NAME"],
    ...cells,
  ]);
}
