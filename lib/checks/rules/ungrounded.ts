import type { Check } from "../check";
import { saying } from "../finding";
import type { SpecificKind } from "../text/specifics";

const SAYINGS: Record<SpecificKind, (text: string) => ReturnType<typeof saying>> = {
  number: (text) => saying`The number ${text} is in nothing that the agent had seen.`,
  path: (text) => saying`The path ${text} is in nothing that the agent had seen.`,
  identifier: (text) => saying`The name ${text} is in nothing that the agent had seen.`,
  code: (text) => saying`The code ${text} is in nothing that the agent had seen.`,
  quotation: (text) => saying`The quotation “${text}” is in nothing that the agent had seen.`,
};

const TEACHER_TOO = " The teacher's own thought has it too.";

export const ungrounded: Check = {
  name: "ungrounded",
  version: 1,
  severity: "warning",
  finds: "A number, path, name or quotation, stated as fact, that is in nothing the agent had seen",
  run: ({ specifics }) =>
    specifics
      .filter(({ standing }) => standing === "unseen")
      .map(({ kind, text, part, start, end, teacherToo }) => {
        const { message, wording } = SAYINGS[kind](text);
        const more = teacherToo ? TEACHER_TOO : "";
        return { part, start, end, message: message + more, wording: wording + more };
      }),
};
