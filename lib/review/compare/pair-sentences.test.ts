import fc from "fast-check";
import { expect, test } from "vitest";
import { REWRITE_PARTS } from "../../trajectory/model/rewrite-text";
import { pairSentences } from "./pair-sentences";
import { splitSentences } from "./sentences";

const cut = (text: string, { start, end }) => text.slice(start, end);

/** Each row, as "pair number, sentence, [changed words]". */
function rowsOf(thought: string, parts: object) {
  const text = { obs: "", thought: "", act: "", ...parts };
  const show = (whole, one) =>
    [one.pair ?? "-", cut(whole, one), ...one.changed.map((words) => `[${cut(whole, words)}]`)].join(" ");
  return pairSentences(thought, text).map(({ original, rewrite }) => [
    ...original.map((one) => `< ${show(thought, one)}`),
    ...rewrite.map((one) => `> ${show(text[one.part], one)}`),
  ]);
}

test.each([
  [["It took 1.5 s in src/app.test.ts, e.g. on v2.0.", "Is that slow?", "No."], " "],
  [
    ["Call `a. b()` first.", 'It said "Done. Bye" and left.', 'It printed "All passed!"', "Then it hung."],
    " ",
  ],
  [["Perfect! The tests pass.", "Hmm... maybe not.", "Grep for @router. with line numbers."], " "],
  [["Plan:", "1. Read it.", "2) Fix it", "- Test it"], "\n"],
  [["See this:", "```py\nx = 1. \n\ny = a.b\n```", "It is wrong.", "```\nnever. Closed\nat all"], "\r\n"],
  [["测试失败了。", "再试一次。"], ""],
])("splits %j", (sentences, between) => {
  const text = sentences.join(between);
  expect(splitSentences(text).map((one) => cut(text, one))).toEqual(sentences);
});

test("marks words only within a pair, and no small word or other form of a word", () => {
  expect(
    rowsOf("Lunch was late. The parser drops trailing commas in tuples. Run it:", {
      obs: "A trailing comma is dropped by the parser in lists.",
      thought: "Nobody owns this module.",
      act: "Test repro.py.",
    }),
  ).toEqual([
    ["< - Lunch was late."],
    [
      "< 1 The parser drops trailing commas in tuples. [tuples]",
      "> 1 A trailing comma is dropped by the parser in lists.",
      "> - Nobody owns this module.",
    ],
    ["< 2 Run it:", "> 2 Test repro.py. [repro]"],
  ]);
});

test("one sentence pairs with several, and a moved one keeps its place and its number", () => {
  expect(
    rowsOf("The cache is stale. The lexer skips tabs, and the printer doubles quotes.", {
      obs: "The lexer skips tabs. The printer doubles quotes.",
      thought: "The cache is stale.",
    }).flat(),
  ).toEqual([
    "< 2 The cache is stale.",
    "< 1 The lexer skips tabs, and the printer doubles quotes.",
    "> 1 The lexer skips tabs.",
    "> 1 The printer doubles quotes.",
    "> 2 The cache is stale.",
  ]);
});

test("a sentence that is kept as it was is paired, however plain its words", () => {
  expect(rowsOf("Run it again.", { thought: "Run it again." })).toEqual([
    ["< 1 Run it again.", "> 1 Run it again."],
  ]);
});

test("against no thought, every sentence is new", () => {
  expect(rowsOf("", { obs: "It failed.", act: "Retry." })).toEqual([["> - It failed.", "> - Retry."]]);
});

test("whatever the texts, the rows hold each whole and in order", () => {
  const words = ["parser", "lexer", "a_b", "1.5", ".", "!", "`", '"', "```", "\n", "1.", "let me", "😀"];
  const text = fc
    .array(fc.constantFrom(...words), { maxLength: 60, size: "max" })
    .map((all) => all.join(" "));
  const bare = (some: string) => some.replace(/\s/g, "");
  fc.assert(
    fc.property(text, fc.record({ obs: text, thought: text, act: text }), (thought, rewrite) => {
      const rows = pairSentences(thought, rewrite);
      const before = rows.flatMap((row) => row.original.map((one) => cut(thought, one)));
      const after = rows.flatMap((row) => row.rewrite.map((one) => cut(rewrite[one.part], one)));
      expect(bare(before.join(""))).toBe(bare(thought));
      expect(bare(after.join(""))).toBe(bare(REWRITE_PARTS.map((part) => rewrite[part]).join("")));
    }),
    { seed: 1 },
  );
});

test("thousands of sentences are kept, as a bounded number", () => {
  const text = "It is long. ".repeat(3000).trim();
  expect(splitSentences(text)).toHaveLength(200);
  expect(splitSentences(text).at(-1).end).toBe(text.length);
});
