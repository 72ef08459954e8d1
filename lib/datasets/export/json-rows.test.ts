import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { folderWith } from "../../../tests/support/files";
import { parseLines } from "../../../tests/support/tree";
import { filmroom } from "./formats/filmroom";
import { encodeRows, writeJsonRows } from "./json-rows";

test.each([
  [1, [0, 1, 2, 3, 4, 5]],
  [4 * 2 ** 20, [0, 3, 5, 1, 2, 4]],
])(
  "a row with a new field or type moves only if `datasets` would not see it: %i bytes",
  async (size, order) => {
    const plain = { text: "x".repeat(size), weight: 1 };
    const rows = [
      plain,
      plain,
      plain,
      { tools: [{ name: "a" }] },
      { tools: [{ name: "b" }] },
      { weight: 0.5 },
    ];
    const folder = folderWith();
    const file = path.join(folder, "train.jsonl");
    const numbered = rows.map((row, id) => ({ id, ...row }));
    await writeJsonRows(file, Readable.from([numbered.slice(0, 2), numbered.slice(2)].map(encodeRows)));
    expect(parseLines(readFileSync(file, "utf8")).map(({ id }) => id)).toEqual(order);
    expect(readdirSync(folder)).toEqual(["train.jsonl"]);
  },
);

test("the trainer's rows never move, since it joins those of one sample by their order", async () => {
  const rows = [{ id: 0, text: "x".repeat(11 * 2 ** 20) }, { id: 1 }, { id: 2, tools: ["a"] }];
  const file = path.join(folderWith(), "train.jsonl");
  await writeJsonRows(file, Readable.from([encodeRows(rows)]), filmroom);
  expect(parseLines(readFileSync(file, "utf8")).map(({ id }) => id)).toEqual([0, 1, 2]);
});
