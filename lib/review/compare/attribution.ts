// A sentence may say where its names come from. The same name in another place is then no evidence for it.
import type { Grounded } from "../../checks/grounding";
import type { Passage } from "../../checks/record/passage";
import type { RewriteText } from "../../trajectory/model/rewrite-text";
import type { Range } from "./sentences";

export type Origin = "task" | "commands";

// A verb of reporting is needed, since "the issue is in x.py" speaks of the bug and not of its report.
const TASK_SAYS =
  /^(?:according to the (?:issue|task|PR|report),?|the (?:issue|task|PR|report)(?:['’]s| (?:also )?(?:says|states|reports|describes|claims|shows|mentions|names|asks|gives|uses|places|expects|includes))) /i;
const NEXT_STATEMENT = /;|, (?:and|but|so|while|yet|which)\b| (?:and|but) (?:I|my)\b/;
const USED_FILE =
  /\b(?:I(?:['’]ve| have| had)?(?: (?:already|just|now|also|earlier))? (?:read|ran|opened|viewed)|(?:a|my) run of) `?$/i;
const SEARCHED = /\b(?:my (?:search|grep)|I(?:['’]ve| have)?(?: already)? (?:searched|grepped)) for [`"]?$/i;
const SUPPOSED = /\b(?:if|once|when|after|before|until|unless) I\b/i;
const MAX_LEAD_LENGTH = 40;

/** The words that a sentence gives as the task's, as in "The issue says …". */
export function taskWords(text: string, { start, end }: Range): Range | undefined {
  const opening = TASK_SAYS.exec(text.slice(start, end));
  if (!opening) return;
  const from = start + opening[0].length;
  const length = text.slice(from, end).search(NEXT_STATEMENT);
  return { start: from, end: length < 0 ? end : from + length };
}

/** Whether the rewrite says that the agent has opened, run or searched for it. */
export function isSaidToBeUsed({ part, kind, start }: Grounded, rewrite: RewriteText): boolean {
  const lead = rewrite[part].slice(Math.max(0, start - MAX_LEAD_LENGTH), start);
  if (part === "act" || SUPPOSED.test(lead)) return false;
  return SEARCHED.test(lead) || (kind === "path" && USED_FILE.test(lead));
}

/** A command may reach a file from another folder. */
export const nameInCommand = ({ kind, text }: Grounded): string =>
  (kind === "path" && text.split("/").findLast(Boolean)) || text;

export function isFrom(origin: Origin, { address: { turnIndex, part } }: Passage): boolean {
  return origin === "commands" ? part === "command" : turnIndex === 1 && part !== "command";
}
