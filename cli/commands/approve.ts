import type { Command } from "commander";
import { randomUUID } from "node:crypto";
import { reviewerName } from "@/lib/platform/config";
import { plural } from "@/lib/platform/text/plural";
import { giveBulkVerdict } from "@/lib/review/bulk-verdict";
import { recordVerdict } from "@/lib/review/record-verdict";
import { getTrajectory } from "@/lib/trajectory/list-trajectories";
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
        await getTrajectory(trajectoryId);
        const [requestId, verdict] = [randomUUID(), { decision: "approve" } as const];
        if (turn)
          await recordVerdict({ requestId, trajectoryId, turnIndex: turn, ...verdict }, reviewerName());
        const whole = { requestId, verdict, selection: { ids: [trajectoryId] }, withFlagged: true };
        const verdicts = turn ? 1 : await giveBulkVerdict(whole, reviewerName());
        print({ verdicts }, () => `Approved ${plural(verdicts, "turn")}.`);
      }),
    );
}
