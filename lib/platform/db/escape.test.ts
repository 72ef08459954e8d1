import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeText, unescapeText } from "./escape";

const awkwardText = fc.string({
  unit: fc.constantFrom("\0", "\uFDD0", "\uD83D", "\uDE00", "\\", "x", "0", "d", "f", "8", "é", "\n"),
});

test("any text can be stored, and comes back exactly", () => {
  fc.assert(
    fc.property(awkwardText, (text) => {
      const stored = escapeText(text);
      expect(stored.isWellFormed() && !stored.includes("\0")).toBe(true);
      expect(unescapeText(stored)).toBe(text);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("ordinary text is stored as it is, written-out escapes and emoji included", () => {
  const text = String.raw`printf '\x00 \u0000' 😀`;
  expect(escapeText(text)).toBe(text);
});
