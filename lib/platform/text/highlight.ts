import { createCssVariablesTheme, createHighlighterCore, type HighlighterCore } from "shiki/core";
import { createOnigurumaEngine } from "shiki/engine/oniguruma";

export interface Token {
  text: string;
  /** A CSS variable, so that one set of tokens serves light and dark. */
  color?: string;
}

// Past this, colour is not worth the wait.
const LONGEST_HIGHLIGHTED = 20_000;

let highlighter: Promise<HighlighterCore> | undefined;

/** The tokens join to exactly `code`. */
export async function highlightShell(code: string): Promise<Token[]> {
  if (code.length > LONGEST_HIGHLIGHTED) return [{ text: code }];
  highlighter ??= createHighlighterCore({
    themes: [createCssVariablesTheme({ name: "variables", variablePrefix: "--code-" })],
    langs: [import("shiki/langs/shellscript.mjs")],
    engine: createOnigurumaEngine(import("shiki/wasm")),
  });
  const lines = (await highlighter).codeToTokensBase(code, {
    lang: "shellscript",
    theme: "variables",
    tokenizeMaxLineLength: 2000,
  });
  const tokens: Token[] = [];
  let end = 0;
  for (const { offset, content, color } of lines.flat()) {
    if (offset > end) tokens.push({ text: code.slice(end, offset) });
    tokens.push({ text: content, color });
    end = offset + content.length;
  }
  return [...tokens, { text: code.slice(end) }];
}
