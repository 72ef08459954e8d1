import { clipMiddle, countLines, type Clipped } from "../../platform/text/clip";
import { unwrapOutput } from "../../trajectory/model/output";
import type { Message } from "../../trajectory/model/turn";
import { parseMarkdown, type MarkdownNode } from "./markdown";
import { tellingLines, type KeptLine } from "./telling-lines";

export interface MessageView extends Pick<Message, "notice" | "returnCode"> {
  text: Clipped;
  lines: number;
  limitNote: string | null;
  /** The lines that a long output folds to. */
  kept?: KeptLine[];
  markdown?: MarkdownNode[];
}

export type ThoughtView = Clipped & { markdown?: MarkdownNode[] };

// In characters. The page fetches the rest on request.
const MAX_SHOWN = 16_000;

export function viewMessage(message: Message): MessageView {
  const kept = tellingLines(unwrapOutput(message).body);
  return { ...plainView(message), ...(kept && { kept }) };
}

/** For a message that a person wrote, such as the task. */
export function viewProse(message: Message): MessageView {
  const view = plainView(message);
  return { ...view, ...markdownOf(view.text) };
}

export function viewThought(thought: string): ThoughtView {
  const text = clipMiddle(thought, MAX_SHOWN);
  return { ...text, ...markdownOf(text) };
}

function plainView(message: Message): MessageView {
  const { body, limitNote } = unwrapOutput(message);
  return {
    notice: message.notice,
    returnCode: message.returnCode,
    text: clipMiddle(body, MAX_SHOWN),
    lines: countLines(body),
    limitNote,
  };
}

function markdownOf({ head, omitted }: Clipped): { markdown: MarkdownNode[] } | null {
  const markdown = omitted === 0 ? parseMarkdown(head) : null;
  return markdown && { markdown };
}
