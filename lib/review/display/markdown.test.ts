import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkdown, type MarkdownNode } from "./markdown";

const outline = (node: MarkdownNode): string =>
  typeof node === "string" ? node : `${node.tag}{${node.children.map(outline).join("")}}`;
const drawn = (text: string) => parseMarkdown(text)?.map(outline).join("");

test("headings, lists, emphasis, code and tables are drawn", () => {
  expect(drawn("# Plan\n1. **Fix** `f`\n\n```py\nx\n```\n|a|\n|-|\n|b|")).toBe(
    "heading{Plan}ol{li{p{strong{Fix} code{f}}}}pre{x}table{tr{th{a}}tr{td{b}}}",
  );
});

test.each([
  "call __init__ and _private_ with *args, **kwargs",
  "x**2 + y**2 is a*b*c",
  "match **/*.py and src/**/*.js",
  "<pr_description>\nIt fails\n</pr_description>",
  "<script>alert(1)</script> &amp; <img src=x>",
  "C:\\_dir\\*.txt and \\d+\\.",
  "def f():\n    return 1",
  "![plot](https://example.invalid/a.png)",
  "[run](javascript:alert(1)) [file](/api/v1) [host](//example.invalid)",
  "[1]: https://example.invalid",
])("%j stays as it was written", (text) => {
  expect(drawn(`# T\n${text}`)).toBe(`heading{T}p{${text}}`);
});

test("a list keeps its own numbers, and a diff its signs", () => {
  expect(parseMarkdown("3. a\n7. b")).toMatchObject([{ children: [{ number: 3 }, { number: 7 }] }]);
  expect(drawn("# T\n+ added")).toBe("heading{T}p{+ added}");
  expect(drawn(">>> f()")).toBe("pre{>>> f()}");
});

test("no word is lost, and only the web is linked to", () => {
  const marks = [
    "*",
    "**",
    "_",
    "`",
    "\n",
    "\n\n",
    " ",
    "- ",
    "> ",
    "# ",
    "[",
    "](",
    ")",
    "!",
    "<",
    ">",
    "|",
    "\n|-|\n",
    "http://",
    "data:",
  ];
  const flat = (node: MarkdownNode): string => {
    if (typeof node === "string") return node;
    if (node.tag === "a") expect(node.href).toMatch(/^https?:\/\//);
    return (node.tag === "a" ? node.href : "") + node.children.map(flat).join("");
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...marks, "word"), { size: "medium" }), (pieces) => {
      const words = pieces.map((piece, at) => (piece === "word" ? `w${at}w` : piece));
      const text = words.join("");
      const shown = parseMarkdown(text)?.map(flat).join("") ?? text;
      for (const word of text.match(/w\d+w/g) ?? []) expect(shown).toContain(word);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([">".repeat(5000), "*a ".repeat(5000), "[".repeat(5000) + "](", `> a${"\nb".repeat(5000)}`])(
  "text that would be slow to parse is left plain, %#",
  (text) => expect(parseMarkdown(text)).toBeNull(),
);

test("a block of code does not start with a line break", () => {
  expect(parseMarkdown("```\n\n  x = 1\n```")).toEqual([{ tag: "pre", children: ["  x = 1"] }]);
});
