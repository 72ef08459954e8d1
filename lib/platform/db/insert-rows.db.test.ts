import { expect, test } from "vitest";
import { db } from "./client";
import { insertRows } from "./insert-rows";

test("rows come back as they were given, with text that Postgres refuses, in columns and in JSON", async () => {
  const texts = ["nul \0", "half \uD83D", "marker \uFDD00000", "spelt \\u0000", "\\\0", "whole 🐍"];
  const rows = texts.map((text) => ({ key: text, value: { within: [text] } }));
  await db().$executeRaw(insertRows("Setting", rows));
  const stored = await db().setting.findMany();
  expect(stored).toHaveLength(rows.length);
  expect(stored).toEqual(expect.arrayContaining(rows));
});

test("no rows insert nothing", async () => {
  expect(await db().$executeRaw(insertRows("Setting", []))).toBe(0);
});
