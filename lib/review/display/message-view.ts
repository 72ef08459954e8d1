import { clipMiddle, countLines, type Clipped } from "../../platform/text/clip";
import { unwrapOutput } from "../../trajectory/model/output";
import type { Message } from "../../trajectory/model/turn";

export interface MessageView extends Pick<Message, "notice" | "returnCode"> {
  text: Clipped;
  lines: number;
  limitNote: string | null;
}

export type ThoughtView = Clipped;

// In characters. The page fetches the rest on request.
const MAX_SHOWN = 16_000;

export function viewMessage(message: Message): MessageView {
  const { body, limitNote } = unwrapOutput(message);
  return {
    notice: message.notice,
    returnCode: message.returnCode,
    text: clipMiddle(body, MAX_SHOWN),
    lines: countLines(body),
    limitNote,
  };
}

/** For a message that a person wrote, such as the task. */
export function viewProse(message: Message): MessageView {
  return viewMessage(message);
}

export function viewThought(thought: string): ThoughtView {
  return clipMiddle(thought, MAX_SHOWN);
}
