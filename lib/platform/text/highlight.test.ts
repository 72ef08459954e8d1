import { expect, test } from "vitest";
import { highlight, languageOf } from "./highlight";

test.each(["ls -la | grep 'a b'", "cat <<'EOF' > a.py\r\n\tprint('é')\r\n\r\nEOF\n\n", "a\rb", ""])(
  "highlighting %j keeps every character",
  async (code) => {
    const lines = await highlight(code.split("\n"), "shellscript");
    expect(lines.map((tokens) => tokens.map(({ text }) => text).join("")).join("\n")).toBe(code);
  },
);

test("a file's name gives its language", async () => {
  expect(["a/b.PY", "x/Dockerfile", "notes.txt", ""].map(languageOf)).toEqual([
    "python",
    "docker",
    null,
    null,
  ]);
  expect(await highlight(["return x"], "python")).toEqual([
    [{ text: "return", color: "keyword" }, { text: " x" }],
  ]);
});

test("a comment keeps its colour however many lines it has, until the time is used up", async () => {
  const lines = ["/*", ...Array<string>(20).fill("return"), "*/"];
  expect((await highlight(lines, "c"))[20]).toEqual([{ text: "return", color: "comment" }]);
  expect((await highlight(lines, "c", { millisecondsLeft: 0 }))[20]).toEqual([{ text: "return" }]);
});
