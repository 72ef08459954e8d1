import { contentStems, stem, wordingOf } from "../../checks/text/words";
import type { Range } from "./sentences";

/** A word that carries meaning. `key` is the same for its other forms. */
export interface Term extends Range {
  key: string;
  /** `generic` fits any step of any run, as "check" and "file" do. A `name` is code, a path or a number. */
  kind: "generic" | "word" | "name";
}

// A dot joins only the parts of a number, so that `self._print` is found by `_print`, and "parser.py" by "parser".
const WORD = /[\p{L}\p{N}_]{1,80}(?:(?:\.(?=\d)|['’])[\p{L}\p{N}_]{1,80}){0,8}/gu;
const NAME = /[_\d]|[a-z][A-Z]/;

/** The words of a text, without function words. A path gives one for each folder. */
export function termsOf(text: string, { start: from, end: to }: Range): Term[] {
  return [...text.slice(from, to).matchAll(WORD)].flatMap(({ 0: word, index }): Term[] => {
    const at = { start: from + index, end: from + index + word.length };
    const bare = word.replace(/n?['’]\p{L}{1,2}$/u, "");
    // The "1." of a list.
    if (index === 0 && /^\d{1,2}[.)] /.test(text.slice(from, from + 4))) return [];
    if (NAME.test(bare)) return [{ ...at, key: bare.toLowerCase(), kind: "name" }];
    if (wordingOf(bare) === "") return [];
    return [{ ...at, key: stem(bare.toLowerCase()), kind: contentStems(bare)[0] ? "word" : "generic" }];
  });
}

export const TERM_WEIGHTS: Record<Term["kind"], number> = { generic: 0.4, word: 1, name: 1.5 };
