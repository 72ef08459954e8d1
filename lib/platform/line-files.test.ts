import { readFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { folderWith } from "../../tests/support/files";
import { hashOfFile } from "./hash";
import { readJsonLines, readLines, writeJsonLines } from "./line-files";

test("rows come back whole, though lines and characters lie across the pieces that are read", async () => {
  const rows = ["", "€".repeat(2 ** 20), "a\u0085b\u2028c\u2029\r\n", "😀".repeat(300_000), "\uD800"];
  const file = path.join(folderWith(), "rows.jsonl");
  const written = await writeJsonLines(file, Readable.from(rows));
  expect(written).toEqual({ rows: rows.length, sha256: await hashOfFile(file) });
  expect(await Readable.from(readJsonLines(file)).toArray()).toEqual(rows);
  expect(readFileSync(file, "utf8").match(/[\n\r\u0085\u2028\u2029]/g)).toHaveLength(rows.length);
});

test("a last line needs no line end", async () => {
  const file = path.join(folderWith({ "a.txt": "one\ntwo" }), "a.txt");
  expect(await Readable.from(readLines(file)).toArray()).toEqual(["one", "two"]);
});
