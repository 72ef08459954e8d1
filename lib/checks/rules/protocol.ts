import { PART_LABELS, REWRITE_PARTS } from "../../trajectory/rewrite-text";
import type { Check, Finding } from "../finding";

const FORBIDDEN: { pattern: RegExp; why: string }[] = [
  {
    pattern: /```|<\/?mswea_bash_command>|<function=|<\/?tool_call>/,
    why: "opens or closes a command, so the scaffold would not run the real one",
  },
  {
    pattern: /<\|\w+\|>|\[\/?INST\]|<(?:start|end)_of_turn>|<\/?think>/,
    why: "is a chat-template token, which would corrupt the sample",
  },
  { pattern: /\[(?:Obs|Thought|Act)\]/, why: "is a tag inside a part, which breaks the three-part form" },
];

/** Whether text could stand in a rewrite without an error. */
export function breaksProtocol(text: string): boolean {
  return FORBIDDEN.some(({ pattern }) => pattern.test(text));
}

/** Finds text that would break the form of the training target. */
export const protocol: Check = (rewrite) =>
  REWRITE_PARTS.flatMap((part): Finding[] => {
    const error = { check: "protocol", severity: "error", part } as const;
    if (rewrite[part].trim() === "")
      return [{ ...error, start: 0, end: 0, message: `${PART_LABELS[part]} is empty.` }];
    return FORBIDDEN.flatMap(({ pattern, why }) => {
      const match = pattern.exec(rewrite[part]);
      if (!match) return [];
      const message = `${match[0]} in ${PART_LABELS[part]} ${why}.`;
      return [{ ...error, start: match.index, end: match.index + match[0].length, message }];
    });
  });
