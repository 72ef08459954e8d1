import type { Command } from "commander";
import { markDistinct } from "@/lib/import/store/duplicates";
import { print } from "../output";
import { withDatabase } from "../run";

export function notDuplicate(program: Command): void {
  program
    .command("not-duplicate")
    .description("bring back a trajectory that was marked as a duplicate, and never mark it again")
    .argument("<id>", "from `filmroom list --where is:duplicate`")
    .action((id: string) =>
      withDatabase(async () => {
        await markDistinct(id);
        print({ id, duplicateOf: null }, () => `Trajectory ${id} now counts as a run of its own.`);
      }),
    );
}
