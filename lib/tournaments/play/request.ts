import { z } from "zod";
import type { JobType } from "../../platform/jobs/job-type";
import { baseUrlSchema } from "../../platform/llm/model";
import { runIdSchema } from "../../training/run-files";

const whole = (most: number) => z.coerce.number<number | string>().int().min(1).max(most);

export const playSchema = z.object({
  runId: runIdSchema,
  /** Where the run's adapter is served, beside its base. */
  address: baseUrlSchema.default("http://127.0.0.1:8000/v1"),
  /** `base`, `self`, or a model: as LiteLLM names it, or as the server at `opponentAddress` does. */
  opponent: z
    .string()
    .trim()
    .regex(/^[\w./:@-]{1,200}$/, "must be a model's name, such as anthropic/claude-sonnet-5-5")
    .default("base"),
  opponentAddress: baseUrlSchema.optional(),
  arena: z
    .string()
    .trim()
    .regex(/^[A-Za-z]\w{0,59}$/, "must be the name of a CodeClash arena")
    .default("BattleSnake"),
  rounds: whole(100).default(15),
  games: whole(100_000).default(1000),
  /** In dollars, for a player in a round. 0 is no limit. */
  costLimit: z.coerce.number<number | string>().min(0).max(1000).default(1),
});
export type PlayRequest = z.output<typeof playSchema>;

/** Where its trajectories go, ready for the next cycle. */
export const playCollection = ({ runId }: PlayRequest): string => `Played by run ${runId}`;

export const playJob: JobType<PlayRequest, { tournamentId: string }> = {
  kind: "play",
  unit: "rounds",
  input: playSchema,
  result: z.object({ tournamentId: z.string() }),
};
