import fc from "fast-check";
import { expect, test } from "vitest";
import { db } from "./client";
import { copyRows, encodeRows, loadColumnTypes } from "./copy-rows";

const TABLES = ["Setting", "TickedRows"] as const;

const awkward = ["\0", "\uD83D", "\uFDD00000", "\\u0000", "\\.", "\\N", "\n", "\t", '"', "🐍", "{}", "NULL"];
const text = fc.array(fc.oneof(fc.constantFrom(...awkward), fc.string())).map((parts) => parts.join(""));

test("any text comes back as it was given, in a column, an array and JSON", async () => {
  const types = await loadColumnTypes([...TABLES]);
  const samples = fc.sample(fc.array(text), { seed: 1, numRuns: 200 });
  const settings = samples.map((texts, at) => ({ key: `${at} ${texts[0]}`, value: { texts } }));
  const lists = [...samples, ["long ".repeat(500_000)]].map((trajectoryIds, at) => ({
    id: `${at}`,
    trajectoryIds,
  }));
  await copyRows(TABLES, [
    encodeRows("TickedRows", lists, types),
    ...settings.map((row) => encodeRows("Setting", [row], types)),
    encodeRows("Setting", [], types),
  ]);
  const byName = (rows: object[]) => Object.fromEntries(rows.map(Object.values));
  expect(byName(await db().setting.findMany())).toEqual(byName(settings));
  expect(byName(await db().tickedRows.findMany())).toEqual(byName(lists));
});

test("a row that is refused stores nothing in any table, and the database goes on", async () => {
  const types = await loadColumnTypes([...TABLES]);
  const setting = encodeRows("Setting", [{ key: "a", value: 1 }], types);
  const list = encodeRows("TickedRows", [{ id: "a", trajectoryIds: [] }], types);
  for (const twice of [setting, list])
    await expect(copyRows(TABLES, [setting, list, twice])).rejects.toMatchObject({ code: "23505" });
  expect([await db().setting.count(), await db().tickedRows.count()]).toEqual([0, 0]);
  await copyRows(TABLES, [setting, list]);
  expect([await db().setting.count(), await db().tickedRows.count()]).toEqual([1, 1]);
});

test("a value of another type is refused, since its bytes would be read as the column's", async () => {
  const types = await loadColumnTypes(["Collection"]);
  expect(() => encodeRows("Collection", [{ id: 1.5, name: "a" }], types)).toThrow(/number.*int4/);
});
