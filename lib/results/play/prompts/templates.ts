// CodeClash renders templates with no sandbox, outside any container. So imported text must never run as one.
import { Template } from "@huggingface/jinja";

// The start of a tag; `!include`, for which CodeClash pastes in a file before it reads its YAML; and characters that
// Jinja or Python's YAML reader would change or refuse.
const SPECIAL = /\{(?=[{%#]|$)|!(?=include)|(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;

const escaped = (text: string): string =>
  text.replace(SPECIAL, (character) => {
    const code = character.charCodeAt(0).toString(16).padStart(4, "0");
    return `{{ '${"{!".includes(character) ? character : `\\u${code}`}' }}`;
  });

/** Where a text has something that differs from round to round, and the expression that gives it. */
export type Blank = [pattern: RegExp, expression: string];

/** A template that gives exactly this text, but for the first match of each blank. */
export function templateOf(text: string, blanks: Blank[] = []): string {
  const found = blanks
    .flatMap(([pattern, expression]) => {
      const match = pattern.exec(text);
      return match ? { start: match.index, end: match.index + match[0].length, expression } : [];
    })
    .sort((one, other) => one.start - other.start);
  let [template, at] = ["", 0];
  for (const { start, end, expression } of found) {
    if (start < at) continue;
    template += `${escaped(text.slice(at, start))}{{${expression}}}`;
    at = end;
  }
  // Jinja drops one last line break.
  return template + escaped(text.slice(at)) + (text.endsWith("\n") ? "\n" : "");
}

const MAX_TEMPLATE_LENGTH = 20_000;
const KEYWORDS = ["if", "elif", "else", "endif", "set", "not", "and", "or", "length", "trim"];
const ROUNDING = /\| *round\(\d\)/g;
const TAG = /(\{\{[^{}]*\}\}|\{%[^{}]*%\})/;

const observed = (output: string) => ({
  output: { output, returncode: 0, exception_info: "" },
  ...{ n_model_calls: 1, step_limit: 30, model_cost: 0.5, cost_limit: 1.5 },
});

/** For each kind of stored template, the values that it may name, and some to try it with. */
const KINDS = {
  observation: {
    names: [
      ...["output.output", "output.returncode", "output.exception_info", "elided_chars"],
      ...["n_model_calls", "step_limit", "model_cost", "cost_limit"],
    ],
    trials: [observed("text"), observed("x".repeat(100_000))],
  },
  formatError: { names: ["actions", "error"], trials: [{ actions: [], error: "text" }] },
};

/** A stored template, if all that its tags do is choose, cut and print the agent's own values. */
export function harmlessTemplate(stored: string | undefined, kind: keyof typeof KINDS): string | undefined {
  if (!stored || stored.length > MAX_TEMPLATE_LENGTH) return undefined;
  const { names, trials } = KINDS[kind];
  const words = new Set([...KEYWORDS, ...names]);
  const isHarmless = (tag: string): boolean =>
    /^[ \d|()[\]:<>=-]*$/.test(
      tag
        .slice(2, -2)
        .replace(ROUNDING, "")
        .replace(/[a-z_][\w.]*/gi, (word) => (words.has(word) ? "" : "?")),
    );
  const parts = stored.split(TAG);
  if (!parts.every((part, at) => (at % 2 ? isHarmless(part) : !/\{[{%#]/.test(part)))) return undefined;
  const template = parts.map((part, at) => (at % 2 ? part : escaped(part))).join("");
  return trials.every((values) => rendered(template, values) !== undefined) ? template : undefined;
}

function rendered(template: string, values: Record<string, unknown>): string | undefined {
  try {
    // This library has no `round`.
    return new Template(template.replace(ROUNDING, "")).render(values);
  } catch {
    return undefined;
  }
}

/** Room for the words around a cut output. */
const WRAPPING = 2000;

/** Cuts a long output to its two ends, unless the template already does. One game log would fill the context. */
export function withOutputCut(observation: string, characters: number): string {
  const shown = rendered(observation, observed("x".repeat(characters + 2 * WRAPPING)));
  if (shown !== undefined && shown.length <= characters + WRAPPING) return observation;
  const half = Math.floor(characters / 2);
  const ends = `output.output[:${half}] ~ '\\n[' ~ ((output.output|length) - ${2 * half}) ~ ' characters left out]\\n' ~ output.output[-${half}:]`;
  const cut = `{'output': ${ends}, 'returncode': output.returncode, 'exception_info': output.exception_info}`;
  return `{% if output.output|length > ${characters} %}{% set output = ${cut} %}{% endif %}${observation}`;
}
