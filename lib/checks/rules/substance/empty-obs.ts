import type { Subject } from "../../check";
import type { Step } from "../../record/moment";
import { tellingStems } from "../../text/words";
import { proseOf, weigh } from "./weigh";

// In characters. Less can be said of less.
const BRIEF_OUTPUT = 60;

// Any of these says how something went, which is an observation however short.
const WENT_WELL =
  /\b(?:pass(?:ed|es|ing)?|succe\w+|clean(?:ly)?|accept\w+|applied|landed|without|ok|fine|green|gone|as expected|fixed|works?|worked|reproduce[sd]|created|wrote|written|saved|deleted|removed|edited|updated)\b/i;
const OTHER_OUTCOME =
  /\b(?:fail\w*|errors?|crash\w*|reject\w+|refus\w+|missing|empty|nothing|none|no|not|confirm\w*|same|unchanged|truncated|only|still|in place|won|winner|lost)\b|n['’]t\b/i;

export function emptyObs(subject: Subject): string | undefined {
  const { moment, specifics, text } = subject;
  const [last] = moment.earlier;
  if (!last || isSilent(last)) return;

  // Naming the script that ran, or counting its lines, tells nothing of what came back.
  const invocation = invocationOf(last);
  const hasNews = specifics.some((one) => {
    if (one.part !== "obs") return false;
    if (one.kind !== "number") return !invocation.includes(one.text.toLowerCase());
    return one.text.length > 1 && !/^ (?:\w+ )?lines\b/.test(text.obs.slice(one.end));
  });
  const prose = proseOf(subject, "obs");
  // Nor does it, that a file could be shown.
  const isRead = last.tags.every((tag) => tag === "read" || tag === "read-logs");
  if (hasNews || OTHER_OUTCOME.test(prose) || (!isRead && WENT_WELL.test(prose))) return;

  const words = tellingStems(prose).filter((word) => !invocation.includes(word));
  const enough = last.result.every((result) => result.text.length < BRIEF_OUTPUT) ? 1 : 2;
  return weigh(words, moment) < enough ? "[Obs] says nothing of what the last command showed." : undefined;
}

const isSilent = ({ result, resultMessages }: Step): boolean =>
  result.every(({ text }) => text.trim() === "") && !resultMessages.some(({ returnCode }) => returnCode);

/** The command's first line, less any search pattern, which a result may well be described by. */
function invocationOf({ command }: Step): string {
  const [line = ""] = command.folded.slice(0, 200).split("\n");
  return line.replace(/(["']).*?\1(?!:)/g, (quoted) => (/\/|\.\w/.test(quoted) ? quoted : ""));
}
