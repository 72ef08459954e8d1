import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import lock from "../../../package-lock.json";
import { hashOf, idFrom } from "../hash";
import { SCAN_VERSION } from "./secret";

// Freezing trusts an import's scan, so a wider rule would not reach stored runs under the same version.
test("the rules are those of SCAN_VERSION: raise it if they now find more, and then update the hash", () => {
  const sources = readdirSync(import.meta.dirname)
    .filter((name) => !name.endsWith(".test.ts"))
    .sort()
    .map((name) => readFileSync(path.join(import.meta.dirname, name), "utf8").replace(/\s/g, ""));
  const { version } = lock.packages["node_modules/@secretlint/secretlint-rule-preset-recommend"];
  expect([SCAN_VERSION, idFrom(hashOf([sources, version]))]).toEqual([2, "c0fecf72f7c702a2"]);
});
