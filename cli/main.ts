import { Command, CommanderError } from "commander";
import { describeError } from "@/lib/platform/errors";
import { log } from "@/lib/platform/log";
import { toUserError } from "@/lib/platform/outages";
import packageJson from "@/package.json" with { type: "json" };
import { approve } from "./commands/approve";
import { ask } from "./commands/ask";
import { backup, restore } from "./commands/backup";
import { bulk } from "./commands/bulk";
import { check } from "./commands/check";
import { clearRiskCommand } from "./commands/clear-risk";
import { collection } from "./commands/collection";
import { compare } from "./commands/compare";
import { dataset } from "./commands/dataset";
import { doctor } from "./commands/doctor";
import { example } from "./commands/example";
import { exportCommand } from "./commands/export";
import { holdOutCommand } from "./commands/hold-out";
import { importCommand } from "./commands/import";
import { importRewritesCommand } from "./commands/import-rewrites";
import { inviteCommand } from "./commands/invite";
import { judge } from "./commands/judge";
import { label } from "./commands/label";
import { list } from "./commands/list";
import { notDuplicate } from "./commands/not-duplicate";
import { outcomes } from "./commands/outcomes";
import { play } from "./commands/play";
import { recipe } from "./commands/recipe";
import { reject } from "./commands/reject";
import { reread } from "./commands/reread";
import { rescore } from "./commands/rescore";
import { rewrite } from "./commands/rewrite";
import { run } from "./commands/run";
import { serve } from "./commands/serve";
import { show } from "./commands/show";
import { tasks } from "./commands/tasks";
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
  example,
  importCommand,
  reread,
  notDuplicate,
  outcomes,
  label,
  list,
  show,
  tasks,
  rescore,
  clearRiskCommand,
  recipe,
  ask,
  collection,
  rewrite,
  importRewritesCommand,
  check,
  judge,
  approve,
  reject,
  bulk,
  holdOutCommand,
  dataset,
  exportCommand,
  train,
  run,
  compare,
  play,
  tournaments,
  worker,
  inviteCommand,
  backup,
  restore,
  doctor,
];
for (const addTo of COMMANDS) addTo(program);

// As when piped into `head`.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    const known = toUserError(error);
    if (!known) log.error({ err: error }, "The command failed");
    const code = known?.code ?? "internal";
    printError(code, describeError(known ?? error));
    process.exitCode = code === "invalid" ? 2 : 1;
  } else if (error.exitCode !== 0) {
    // Commander has already explained it.
    printError("invalid", error.message, { explained: true });
    process.exitCode = 2;
  }
}
