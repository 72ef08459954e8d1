import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Allowance } from "../allowance";
import { viewPatch } from "../patch/patch-view";
import { replacement, wholeFile, type Hunk } from "./file-edit";
import { viewFile } from "./file-view";
import { readPatch } from "./read-patch";

// Some of these look like a patch's own headers once a sign is put before them.
const lines = fc.array(
  fc.constantFrom("x = f(1)", "x = f(2, '😀')", "", "-- a/q", "++ b/q", "@@ -1 +1 @@", "\tpass"),
);
const textOf = (all: string[]) => all.map((line) => `${line}\n`).join("");
const side = (hunks: Hunk[], without: string) =>
  hunks.flatMap((hunk) => hunk.lines.filter(({ sign }) => sign !== without).map(({ text }) => text));

test("a patch is read back to both versions of its file", () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      fc.pre(textOf(before) !== textOf(after));
      const patch = createTwoFilesPatch("a/p.py", "b/p.py", textOf(before), textOf(after), "", "", {
        context: 99,
      });
      const files = readPatch(patch + patch) ?? [];
      expect(files.map(({ path, hunks }) => [path, side(hunks, "+"), side(hunks, "-")])).toEqual(
        Array(2).fill(["p.py", before, after]),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("colours and marks keep every character of a replacement", async () => {
  await fc.assert(
    fc.asyncProperty(lines, lines, async (before, after) => {
      const hunks = [replacement(textOf(before), textOf(after))];
      const view = await viewFile(
        { path: "p.py", status: "modified", notes: [], hunks },
        new Allowance(1e5, 1e5),
      );
      const drawn = view.hunks.map((hunk) => ({
        ...hunk,
        lines: hunk.lines.map(({ sign, tokens }) => ({
          sign,
          text: tokens.map(({ text }) => text).join(""),
        })),
      }));
      expect([side(drawn, "+"), side(drawn, "-")]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});

test("a line break that is added at the end is a change", () => {
  expect(replacement("a", "a\n").lines).toEqual([
    { sign: " ", text: "a" },
    { sign: "+", text: "" },
  ]);
});

test("what git says of a file is kept, with either line ending", () => {
  const patch = [
    'diff --git "a/caf\\303\\251.png" "b/caf\\303\\251.png"',
    "new file mode 100644",
    "Binary files differ",
    "diff --git a/old name.py b/new name.py",
    "rename from old name.py",
    "diff --git a/gone.py b/gone.py",
    "deleted file mode 100644",
    "--- a/gone.py",
    "+++ /dev/null",
    "@@ -1,9 +0,0 @@",
    "-cut short",
  ];
  expect(readPatch(patch.join("\r\n"))).toEqual(readPatch(patch.join("\n")));
  expect(readPatch(patch.join("\n"))).toMatchObject([
    { path: "café.png", status: "added", notes: ["Binary files differ"] },
    { path: "new name.py", notes: ["rename from old name.py"] },
    { path: "gone.py", status: "deleted", hunks: [{ lines: [{ sign: "-", text: "cut short" }] }] },
  ]);
  expect(readPatch("The answer is 4.")).toBeNull();
});

test("a generated file is cut, counted whole, and leaves room for the next", async () => {
  const { files, added } = await viewPatch([
    wholeFile("lock.json", "1\n".repeat(50_000), "written"),
    wholeFile("tests/test_a.py", "pass\n", "written"),
  ]);
  const [generated, next] = files;
  expect(added).toBe(50_001);
  expect(generated?.omitted).toBeGreaterThan(40_000);
  expect((generated?.hunks[0]?.lines.length ?? 0) + (generated?.omitted ?? 0)).toBe(50_000);
  expect(next).toMatchObject({ isTest: true, omitted: 0, hunks: [{ lines: [{ sign: "+" }] }] });
});

test.each([
  ['    Ends here.\n    """\n    return f(1)', true],
  ['    """\n    return f(1)', true],
  ['def f():\n    """\n    return f(1)', false],
  ['    """\n    Whole.\n    """\n    return f(1)', true],
])("the last line of %j is coloured as code: %s", async (code, isCode) => {
  const { hunks } = await viewFile(wholeFile("a.py", code, "written"), new Allowance(1000, 1000));
  expect(hunks[0]?.lines.at(-1)?.tokens.some(({ color }) => color === "keyword")).toBe(isCode);
});
