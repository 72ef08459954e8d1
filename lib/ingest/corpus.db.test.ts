import path from "node:path";
import { describe, expect, test } from "vitest";
import { CORPUS, hasCorpus } from "../testing/files";
import { importPaths } from "../testing/stages";

describe.skipIf(!hasCorpus)("real runs", () => {
  test("mini-swe-agent with Gemini 3 Pro", async () => {
    expect(await importPaths([path.join(CORPUS, "mini-v1/gemini-3-pro")])).toMatchObject({
      imported: 23,
      turns: 824,
      failed: [],
    });
  });

  test("CodeClash tournaments", async () => {
    expect(await importPaths([path.join(CORPUS, "codeclash/telos")])).toMatchObject({
      tournaments: 19,
      failed: [],
    });
  });
});
