import fc from "fast-check";
import { expect, test } from "vitest";
import { REWRITE_PARTS } from "../../trajectory/model/rewrite-text";
import { diffThought } from "./word-diff";

test("marks the words that changed, and keeps no lone small word", () => {
  const spans = diffThought("Maybe the snake starves, so read main.py.", {
    obs: "The snake starves early.",
    thought: "Or so.",
    act: "Explore main.py",
  });
  expect(spans.map(({ kind, before, after }) => [kind, (after || before).trim()])).toEqual([
    ["removed", "Maybe"],
    ["kept", "The snake starves"],
    ["removed", "so read"],
    ["added", "early."],
    ["added", "Or so."],
    ["added", "Explore"],
    ["kept", "main.py"],
  ]);
});

test("both sides can be read back from the spans", () => {
  const text = fc.string({
    unit: fc.constantFrom("snake ", "Snake,", "the ", "a ", "42", "\n", "  ", "walls "),
  });
  fc.assert(
    fc.property(text, fc.record({ obs: text, thought: text, act: text }), (thought, rewrite) => {
      const spans = diffThought(thought, rewrite);
      expect(spans.map(({ before }) => before).join("")).toBe(thought);
      for (const part of REWRITE_PARTS)
        expect(
          spans
            .filter((span) => span.part === part)
            .map(({ after }) => after)
            .join(""),
        ).toBe(rewrite[part]);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("a thought too different to diff shows as replaced", () => {
  const thought = Array.from({ length: 5000 }, (_, at) => `word${at}`).join(" ");
  expect(diffThought(thought, { obs: "word1", thought: "", act: "" }).map(({ kind }) => kind)).toEqual([
    "removed",
    "added",
  ]);
});
