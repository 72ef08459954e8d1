import { mapStrings, someString } from "../../platform/text/map-strings";
import type { Sample } from "../samples/sample";

// Every escape is matched, so that the text `\\ud800` is not taken for one.
const ESCAPE = /\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})|\\./gi;

const wellFormedJson = (text: string): string =>
  text.replace(ESCAPE, (escape, half: string | undefined) => (half ? "\uFFFD" : escape));

/** UTF-8 cannot hold half of a surrogate pair, so it becomes U+FFFD, also where JSON text hides it in an escape. */
export function wellFormed(given: Sample): Sample {
  if (!someString(given, (text) => !text.isWellFormed() || /\\ud/i.test(text))) return given;
  const sample = mapStrings(given, (text) => text.toWellFormed());
  for (const { form } of sample.turns.flatMap(({ commands }) => commands))
    if (form.kind === "call") form.arguments = wellFormedJson(form.arguments);
  return { ...sample, tools: sample.tools && wellFormedJson(sample.tools) };
}
