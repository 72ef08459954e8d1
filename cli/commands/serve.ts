import { Option, type Command } from "commander";
import { z } from "zod";
import { exampleNameSchema } from "@/lib/import/example/examples";
import { launch } from "../launcher/launch";
import { parsedBy } from "../options";

const portSchema = z
  .string()
  .regex(/^\d+$/, "It must be a whole number.")
  .transform(Number)
  .pipe(z.number().max(65_535));

export function serve(program: Command): void {
  program
    .command("serve")
    .description("start the dashboard and its worker")
    .option("--port <n>", "0 picks a free one", parsedBy(portSchema), 3456)
    .option("--host <address>", "any address other than loopback requires accounts", "127.0.0.1")
    .addOption(
      new Option("--example <name>", "what a new data folder starts with")
        .choices([...exampleNameSchema.options, "none"])
        .default("bug-fixes"),
    )
    .action(launch);
}
