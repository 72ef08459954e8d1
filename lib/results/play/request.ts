import { z } from "zod";
import { BASIC_CONTROLS, defineJob } from "../../platform/jobs/job-type";
import { baseUrlSchema } from "../../platform/llm/model";
import { runIdSchema } from "../../training/run-files";

/** Forms and commands give numbers as text. Empty text must not become 0, which means no limit. */
const number = z.preprocess(
  (given) => (typeof given === "string" && /^\d+(\.\d+)?$/.test(given.trim()) ? Number(given) : given),
  z.number("must be a number, in plain digits"),
);
const whole = (most: number) => number.pipe(z.int("must be a whole number").min(1).max(most));

export const playSchema = z
  .object({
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
    /** In a round. By default, the arena's own number. */
    games: whole(100_000).optional(),
    /** For the players on servers of your own. */
    temperature: number.pipe(z.number().min(0).max(2)).default(0.2),
    /** By default, fitted to the served length. */
    replyTokens: whole(1_000_000).optional(),
    /** In dollars, for a player in a round. 0 is no limit. */
    costLimit: number.pipe(z.number().min(0).max(1000)).default(1),
  })
  .refine(({ opponent, opponentAddress }) => !opponentAddress || !["base", "self"].includes(opponent), {
    path: ["opponentAddress"],
    error: "is for another model, so name that model as the opponent",
  });
export type PlayRequest = z.output<typeof playSchema>;

/** Where its trajectories go, ready for the next cycle. */
export const playCollection = ({ runId }: PlayRequest): string => `Played by run ${runId}`;

export const playJob = defineJob({
  kind: "play",
  unit: "rounds",
  input: playSchema,
  result: z.object({ tournamentId: z.string() }),
  controls: BASIC_CONTROLS,
});
