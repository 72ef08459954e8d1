import type { Command } from "commander";
import { importRewrites } from "@/lib/import/import-rewrites";
import { plural } from "@/lib/platform/text/plural";
import { print, warn } from "../output";
import { indexHere, withDatabase } from "../run";

export function importRewritesCommand(program: Command): void {
  program
    .command("import-rewrites")
    .description("import rewrites made elsewhere")
    .argument("<file>", "JSON Lines of {trajectory, turn, obs, thought, act}")
    .option("--replace", "also replace approved and edited rewrites")
    .action((file: string, options: { replace?: boolean }) =>
      withDatabase(async () => {
        const report = await importRewrites(file, options);
        const { imported, duplicates, failed } = report;
        for (const { line, reason } of failed) warn(`Line ${line}: ${reason}`);
        if (report.kept > 0)
          warn(
            `Left out ${plural(report.kept, "row")} for turns with an approved or edited rewrite. --replace imports those too.`,
          );
        if (report.displaced > 0)
          warn(
            `${plural(report.displaced, "turn")} had an approved or edited version, and will need reviewing again.`,
          );
        print(
          report,
          () =>
            `Imported ${plural(imported, "rewrite")}. ${plural(duplicates, "duplicate")}, ${failed.length} failed.`,
        );
        if (failed.length > 0) process.exitCode = 1;
        await indexHere();
      }),
    );
}
