import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeTable, decodeText } from "./encoding";

const TEXT = '{"name": "Zoë’s profile", "checks": ["make test"]}';

test.each(
  Object.entries({
    "UTF-8 with a byte-order mark": Buffer.from(`\uFEFF${TEXT}`),
    "UTF-16LE": Buffer.from(`\uFEFF${TEXT}`, "utf16le"),
    "UTF-16BE": Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16(),
    "UTF-16LE with no byte-order mark": Buffer.from(TEXT, "utf16le"),
    "UTF-16BE with no byte-order mark": Buffer.from(TEXT, "utf16le").swap16(),
  }),
)("%s is decoded", async (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
  expect(await decodeTable(bytes)).toBe(TEXT);
});

test("a table may be Windows-1252", async () => {
  expect(await decodeTable(Buffer.from(TEXT.replace("’", "\x92"), "latin1"))).toBe(TEXT);
});

test("a UTF-16 table of numbers is read in either byte order, with no byte-order mark", async () => {
  const text = `round,player,score\n${"10,a,57\n".repeat(100)}`;
  expect(await decodeTable(Buffer.from(text, "utf16le"))).toBe(text);
  expect(await decodeTable(Buffer.from(text, "utf16le").swap16())).toBe(text);
});

test("one character of UTF-16 is read, and NUL bytes do not make UTF-8 into UTF-16", () => {
  expect(decodeText(Buffer.from("1", "utf16le"))).toBe("1");
  const text = `café ${"word ".repeat(200)}${"\0".repeat(200)}${"word ".repeat(200)}`;
  expect(decodeText(Buffer.from(text))).toBe(text);
});

test.each(["utf8", "latin1"] as const)(
  "the only accent in a long %s file is found at its end",
  async (encoding) => {
    const text = `${"a,b\n".repeat(100_000)}café\n`;
    expect((await decodeTable(Buffer.from(text, encoding))).slice(-5)).toBe("café\n");
  },
);

test("UTF-8 text is never taken for another encoding, whatever it declares", async () => {
  const unit = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 3 }),
    fc.constantFrom('<meta charset="windows-1252">', "# coding: utf-16\n", "\x1b$B", "+AGE-", "Ã©", "ID3"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(unit), async (parts) => {
      const text = parts.join("");
      expect(decodeText(Buffer.from(text))).toBe(text);
      expect(await decodeTable(Buffer.from(text))).toBe(text);
    }),
    { seed: 7, numRuns: 300 },
  );
});
