import type { Command } from "commander";
import { randomUUID } from "node:crypto";
import { reviewerName } from "@/lib/platform/config";
import { plural } from "@/lib/platform/text/plural";
import { approveTrajectory } from "@/lib/review/approve-trajectory";
import { recordVerdict } from "@/lib/review/record-verdict";
import { ordinal } from "../options";
import { print } from "../output";
import { withDatabase } from "../run";

export function approve(program: Command): void {
  program
    .command("approve")
    .description("approve one turn's rewrite, or all of a trajectory's pending ones")
    .argument("<id>", "the trajectory")
    .option("--turn <n>", "only this turn", ordinal)
    .action((trajectoryId: string, { turn }: { turn?: number }) =>
      withDatabase(async () => {
        if (turn)
          await recordVerdict(
            { requestId: randomUUID(), trajectoryId, turnIndex: turn, decision: "approve" },
            reviewerName(),
          );
        const verdicts = turn ? 1 : await approveTrajectory(trajectoryId, reviewerName());
        print({ verdicts }, () => `Approved ${plural(verdicts, "turn")}.`);
      }),
    );
}
