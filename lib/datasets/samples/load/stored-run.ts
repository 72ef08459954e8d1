import { z } from "zod";
import { FilmroomError } from "../../../platform/errors";
import { TAGS } from "../../../trajectory/model/behavior";
import { messageSchema, turnSchema } from "../../../trajectory/model/turn";

/** All that cutting needs of a trajectory. */
const storedRunSchema = z.object({
  id: z.string(),
  tournamentId: z.string().nullable(),
  splitGroup: z.string(),
  task: z.string().nullable(),
  arena: z.string().nullable(),
  player: z.string().nullable(),
  stepLimit: z.number().nullable(),
  model: z.string().nullable(),
  outcome: z.string().nullable(),
  /** Today's rules have scanned it, and found nothing. */
  hasNoSecrets: z.boolean(),
  text: z.object({
    system: z.string().nullable(),
    task: z.string(),
    tools: z.string().nullable(),
    submission: z.string().nullable(),
    closing: z.array(messageSchema),
  }),
  turns: z.array(turnSchema),
  behavior: z.array(z.object({ tags: z.array(z.enum(TAGS)), files: z.array(z.string()) })),
  /** Every version. */
  rewrites: z.array(
    z.object({
      turnIndex: z.number(),
      version: z.number(),
      obs: z.string(),
      thought: z.string(),
      act: z.string(),
    }),
  ),
  /** One for each turn, in order. */
  choices: z.array(
    z.object({
      turnIndex: z.number(),
      version: z.number().nullable(),
      isTrained: z.boolean(),
      weight: z.number(),
    }),
  ),
});
export type StoredRun = z.output<typeof storedRunSchema>;

/** From what `readRuns` gives. */
export function parseRun(json: string): StoredRun {
  // The client has turned each stored escape back into its character, and JSON allows all of them raw but this.
  return storedRunSchema.parse(JSON.parse(json.replaceAll("\0", "\\u0000")));
}

export function deletedTooSoon(): never {
  throw new FilmroomError(
    "conflict",
    "Some of this dataset's trajectories were deleted before its samples were written. Create it again.",
  );
}
