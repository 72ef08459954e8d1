import { Argument, type Command } from "commander";
import { clearRisk } from "@/lib/behavior/clear-risk";
import { RISKS, type Risk } from "@/lib/trajectory/model/behavior";
import { print } from "../output";
import { withDatabase } from "../run";

export function clearRiskCommand(program: Command): void {
  program
    .command("clear-risk")
    .description("mark a trajectory's risk as harmless, so that filters, scores and datasets ignore it")
    .argument("<id>", "the trajectory")
    .addArgument(new Argument("<risk>", "as `filmroom show` names it").choices(RISKS))
    .option("--undo", "make it count again")
    .action((trajectoryId: string, risk: Risk, { undo }: { undo?: boolean }) =>
      withDatabase(async () => {
        const result = await clearRisk({ trajectoryId, risk, cleared: !undo });
        const state = undo ? "is not cleared" : "is cleared";
        print(result, () => `The risk ${risk} ${state}. The trajectory weighs ${result.weight}.`);
      }),
    );
}
