import { Command, CommanderError } from "commander";
import { describeError, FilmroomError } from "@/lib/platform/errors";
import packageJson from "@/package.json" with { type: "json" };
import { approve } from "./commands/approve";
import { check } from "./commands/check";
import { dataset } from "./commands/dataset";
import { exportCommand } from "./commands/export";
import { holdOutCommand } from "./commands/hold-out";
import { importCommand } from "./commands/import";
import { importRewritesCommand } from "./commands/import-rewrites";
import { judge } from "./commands/judge";
import { list } from "./commands/list";
import { play } from "./commands/play";
import { reject } from "./commands/reject";
import { rescore } from "./commands/rescore";
import { rewrite } from "./commands/rewrite";
import { run } from "./commands/run";
import { serve } from "./commands/serve";
import { show } from "./commands/show";
import { tournaments } from "./commands/tournaments";
import { train } from "./commands/train";
import { worker } from "./commands/worker";
import { printError } from "./output";

const program = new Command("filmroom")
  .description(packageJson.description)
  .version(packageJson.version)
  .option("--json", "print one JSON value and nothing else")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

const COMMANDS = [
  serve,
  importCommand,
  list,
  show,
  rescore,
  rewrite,
  importRewritesCommand,
  check,
  judge,
  approve,
  reject,
  holdOutCommand,
  dataset,
  exportCommand,
  train,
  run,
  play,
  tournaments,
  worker,
];
for (const addTo of COMMANDS) addTo(program);

// As when piped into `head`.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    if (!(error instanceof FilmroomError)) console.error(error);
    const code = error instanceof FilmroomError ? error.code : "internal";
    printError(code, describeError(error));
    process.exitCode = code === "invalid" ? 2 : 1;
  } else if (error.exitCode !== 0) {
    // Commander has already explained it.
    printError("invalid", error.message, { explained: true });
    process.exitCode = 2;
  }
}
