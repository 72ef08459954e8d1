import Anser from "anser";
import { memo } from "react";

const COLORS: Record<string, string> = {
  red: "var(--color-bad)",
  green: "var(--color-good)",
  yellow: "var(--color-warn)",
  blue: "var(--code-token-constant)",
  magenta: "var(--code-token-keyword)",
  cyan: "var(--code-token-string-expression)",
};

/** Browsers show nothing for a control character, so each gets its Unicode picture, such as ␀. */
export function visible(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])\p{Cc}/gu, (control) => {
      const code = control.charCodeAt(0);
      return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\uFFFD";
    });
}

export function withoutColors(text: string): string {
  return visible(text).replace(/␛\[[\d;]*[A-Za-z]/g, "");
}

/** Text with its ANSI colours, mapped to shades that can be read on either background. */
export const TerminalText = memo(function TerminalText({ text }: { text: string }) {
  if (!text.includes("\x1b[")) return visible(text);
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map(
    ({ content, fg, decorations }, position) => (
      <span
        key={position}
        style={{
          color: COLORS[fg?.replace(/^ansi-(bright-)?/, "")],
          fontWeight: decorations.includes("bold") ? 600 : undefined,
        }}
      >
        {visible(content)}
      </span>
    ),
  );
});
