import type { MarkedToken } from "@/lib/review/display/diffs/mark-changes";
import { visible } from "../terminal-text";

/** `mark` is the class of the tokens that are marked. */
export function Tokens({ tokens, mark }: { tokens: MarkedToken[]; mark?: string }) {
  return tokens.map(({ text, color, marked }, at) => {
    // Grey is too faint on a mark.
    const isColored = color && !(marked && (color === "comment" || color === "punctuation"));
    return color || marked ? (
      <span
        key={at}
        className={marked ? mark : undefined}
        style={isColored ? { color: `var(--code-token-${color})` } : undefined}
      >
        {visible(text)}
      </span>
    ) : (
      visible(text)
    );
  });
}
