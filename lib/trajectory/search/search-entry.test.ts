import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { buildEntry } from "./search-entry";
import { PARTS } from "./searched-texts";

// Stored entries would silently miss what they hold. If this must change, add a migration that empties "SearchEntry".
test("an entry is built as the stored ones were", () => {
  const text = String.raw`I cannot verify getHTTPResponse(x = None) --force\nGröße 壁 ${"long".repeat(20)} a 42% <<<=`;
  const { turnFilters, stripes } = buildEntry(
    PARTS.length,
    PARTS.map((part, index) => ({ index, part, text: text.slice(index) })),
  );
  const bytes = Buffer.concat([...turnFilters, ...stripes.flatMap(({ words, filter }) => [words, filter])]);
  expect(createHash("md5").update(bytes).digest("hex")).toBe("e8efa23b9a5d0e752f8fa3a7e2a71456");
});
