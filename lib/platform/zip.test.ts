import { unzipSync } from "fflate";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { folderWith } from "../../tests/support/files";
import { zipOf } from "./zip";

test("a zip opens no file until it is read, and then fails on a missing one", async () => {
  const file = path.join(folderWith(), "late.txt");
  const zip = () => zipOf([{ name: "late.txt", file }], new Date("2026-01-01"));
  const unread = zip();
  await expect(buffer(zip())).rejects.toThrow("ENOENT");
  await nextTick();
  writeFileSync(file, "here now");
  expect(Buffer.from(unzipSync(await buffer(unread))["late.txt"]).toString()).toBe("here now");
});
