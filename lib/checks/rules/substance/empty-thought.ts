import type { Subject } from "../../check";
import { countPuffery, stemsOf, tellingStems } from "../../text/words";
import { proseOf, weigh } from "./weigh";

const STOCK_REPEATS = 2;

// Words by which a sentence weighs one thing against another.
const REASONING =
  /\b(?:whether|if|unless|otherwise|but|only|never|not|no|nothing|yet|still|instead|rather|which|where|who|why|how|or|would|could|might|may|probably|likely)\b|n['’]t\b/gi;
const INFERENCE = /\w\W{0,3}, so \w|\b(?:because|since)\b/i;
// Phrases that stand where a reason should be.
const FILLER =
  /\b(?:next (?:step|move|thing|action|one)|go(?:ing)? ahead|(?:keep|get)s? (?:\w+ )?(?:going|moving)|mov(?:e|ing) (?:on|forward|along|ahead)|makes? sense|proceed\w*|continu\w+|carry on|press on|worth\w*|useful|helpful|sensible|logical|reasonable|appropriate|good idea|thing to do|time to|see (?:what happens|how it goes|what comes)|progress|as planned|the plan)\b/i;
const ANNOUNCEMENT =
  /^(?:(?:now|next|so),? )?(?:I(?:'ll|’ll|'m going to| will| am going to| shall| should| want to| need to)|let me|let's)\b/i;

export function emptyThought(subject: Subject): string | undefined {
  const { text, moment, specifics, repeats } = subject;
  const prose = proseOf(subject, "thought");
  const inAct = new Set(stemsOf(text.act));
  const words = tellingStems(prose);
  const newWords = words.filter((word) => !inAct.has(word));
  const names = specifics.filter(({ part }) => part === "thought");
  const newNames = names.filter((one) => one.text.length > 1 && !text.act.includes(one.text));

  const puffery = countPuffery(prose);
  const soundsEmpty = puffery > 0 || FILLER.test(prose) || ANNOUNCEMENT.test(prose);
  // A sound reason can be given in very plain words, so those alone are not held against it.
  const structure =
    (prose.match(REASONING)?.length ?? 0) / 2 + (!soundsEmpty && INFERENCE.test(prose) ? 0.5 : 0);
  const substance = newNames.length + weigh(newWords, moment) + structure - puffery / 2;

  if (substance <= (soundsEmpty ? 1 : 0.5)) {
    const echoesAct = words.length > newWords.length || names.length > newNames.length;
    return echoesAct
      ? "[Thought] only restates [Act], and gives no reason for it."
      : "[Thought] is filler that would fit any step.";
  }
  if (repeats >= STOCK_REPEATS)
    return "[Thought] is stock wording, which earlier turns of this trajectory have too.";
}
