import { z } from "zod";
import { commandText } from "../checks/record/moment";
import { FilmroomError } from "../platform/errors";
import { loadTranscript } from "../trajectory/load-transcript";
import { turnRefSchema } from "../trajectory/model/inputs";
import { unwrapOutput } from "../trajectory/model/output";
import { observationOf, plainMessage, resultOf } from "../trajectory/model/turn";

export const textAddressSchema = turnRefSchema.extend({
  part: z.enum(["system", "observation", "thought", "command", "result", "submission"]),
  message: z.int().min(0).default(0),
});
export type TextAddress = z.input<typeof textAddressSchema>;

/** The whole of a text that a page shows clipped. */
export async function loadWholeText({
  trajectoryId,
  turnIndex,
  part,
  message = 0,
}: TextAddress): Promise<string> {
  const transcript = await loadTranscript(trajectoryId, { from: turnIndex, to: turnIndex });
  const [turn] = transcript.turns;
  if (part === "system") return transcript.system ?? "";
  if (part === "submission") return transcript.submission ?? "";
  if (part === "thought" && turn) return turn.thought;
  if (part === "command" && turn) return commandText(turn);
  // A trajectory with no turns still has its task, and whatever followed it.
  const messages = !turn
    ? [plainMessage(transcript.task), ...transcript.closing]
    : part === "result"
      ? resultOf(turn, transcript)
      : observationOf(turn, transcript.task);
  const found = messages[message];
  if (!found) throw new FilmroomError("not-found", "There is no such text.");
  return unwrapOutput(found).body;
}
