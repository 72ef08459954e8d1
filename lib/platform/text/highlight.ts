import {
  createCssVariablesTheme,
  createHighlighterCore,
  type GrammarState,
  type HighlighterCore,
  type ThemedToken,
} from "shiki/core";
import { createOnigurumaEngine } from "shiki/engine/oniguruma";

export interface Token {
  text: string;
  /** The end of a CSS variable's name, so that one set of tokens serves light and dark. */
  color?: string;
}

/** Each grammar is loaded when it is first needed. */
const LANGUAGES = {
  shellscript: { files: "sh bash zsh", load: () => import("shiki/langs/shellscript.mjs") },
  python: { files: "py pyi pyx", load: () => import("shiki/langs/python.mjs") },
  javascript: { files: "js mjs cjs jsx", load: () => import("shiki/langs/javascript.mjs") },
  typescript: { files: "ts mts cts", load: () => import("shiki/langs/typescript.mjs") },
  tsx: { files: "tsx", load: () => import("shiki/langs/tsx.mjs") },
  go: { files: "go", load: () => import("shiki/langs/go.mjs") },
  rust: { files: "rs", load: () => import("shiki/langs/rust.mjs") },
  java: { files: "java", load: () => import("shiki/langs/java.mjs") },
  // The grammar of C++ is ten times the size of C's, which reads most of it.
  c: { files: "c h cc cpp cxx hpp", load: () => import("shiki/langs/c.mjs") },
  html: { files: "html htm vue svelte", load: () => import("shiki/langs/html.mjs") },
  css: { files: "css scss", load: () => import("shiki/langs/css.mjs") },
  json: { files: "json jsonl ipynb", load: () => import("shiki/langs/json.mjs") },
  yaml: { files: "yaml yml", load: () => import("shiki/langs/yaml.mjs") },
  toml: { files: "toml", load: () => import("shiki/langs/toml.mjs") },
  ini: { files: "ini cfg", load: () => import("shiki/langs/ini.mjs") },
  sql: { files: "sql", load: () => import("shiki/langs/sql.mjs") },
  markdown: { files: "md", load: () => import("shiki/langs/markdown.mjs") },
  docker: { files: "dockerfile", load: () => import("shiki/langs/docker.mjs") },
};
export type Language = keyof typeof LANGUAGES;

export function languageOf(path: string): Language | null {
  const ending = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  return (
    (Object.keys(LANGUAGES) as Language[]).find((name) =>
      LANGUAGES[name].files.split(" ").includes(ending),
    ) ?? null
  );
}

/** Some grammars take time that grows with the square of a line's length. */
const MAX_LINE_LENGTH = 500;
const LINES_PER_STEP = 8;
/** In milliseconds. A grammar's first lines also compile it, which must not cost the others their colour. */
const MAX_CHARGE_FOR_STEP = 200;
const COLOR = /^var\(--code-token-(?!parameter\)|string\))([\w-]+)\)$/;

let highlighter: Promise<HighlighterCore> | undefined;

/** The tokens of each line, which join to exactly that line. Once `time` is used up, lines get no colour. */
export async function highlight(
  lines: string[],
  language: Language,
  time = { millisecondsLeft: Infinity },
): Promise<Token[][]> {
  highlighter ??= createHighlighterCore({
    themes: [createCssVariablesTheme({ name: "variables", variablePrefix: "--code-" })],
    engine: createOnigurumaEngine(import("shiki/wasm")),
  });
  const shiki = await highlighter;
  if (!shiki.getLoadedLanguages().includes(language)) await shiki.loadLanguage(LANGUAGES[language].load());
  const found: ThemedToken[][] = [];
  let grammarState: GrammarState | undefined;
  while (found.length < lines.length && time.millisecondsLeft > 0) {
    const started = process.cpuUsage();
    const step = lines.slice(found.length, found.length + LINES_PER_STEP);
    const tokens = shiki.codeToTokensBase(step.join("\n"), {
      lang: language,
      theme: "variables",
      tokenizeMaxLineLength: MAX_LINE_LENGTH,
      grammarState,
    });
    grammarState = shiki.getLastGrammarState(tokens);
    found.push(...tokens);
    time.millisecondsLeft -= Math.min(process.cpuUsage(started).user / 1000, MAX_CHARGE_FOR_STEP);
  }
  return lines.map((line, at) => {
    const tokens = (found[at] ?? []).map(({ content, color }) => ({
      text: content,
      color: COLOR.exec(color ?? "")?.[1],
    }));
    const length = tokens.reduce((sum, { text }) => sum + text.length, 0);
    return joinTokens([...tokens, { text: line.slice(length) }]);
  });
}

/** Joins runs of one colour, since each token costs an element. */
export function joinTokens(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  for (const { text, color } of tokens) {
    const last = joined.at(-1);
    if (last && (last.color === color || text.trim() === "")) last.text += text;
    else if (text !== "") joined.push(color ? { text, color } : { text });
  }
  return joined;
}
