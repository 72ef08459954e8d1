import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { observed, SUBMIT, toolRun } from "../../../tests/support/runs";
import { giveRewrite, importRun, importTree, trajectories } from "../../../tests/support/stages";
import { loadCheckable } from "../../checks/load-checkable";
import { db } from "../../platform/db/client";
import { restoreVersion } from "../../review/verdicts/edit-rewrite";
import { changeTurns } from "../../turns/change-turns";
import { matchingTurns } from "../../turns/matching-turns";
import { listTrajectories, SEARCHED_FIRST } from "../list-trajectories";
import { formatTerm, termFor } from "../selection/query";
import { indexTrajectories } from "./build-index";
import { countUnindexed } from "./search-index";

let id: string;
async function turnsWith(search: string) {
  const ids = (await trajectories({ search })).map((row) => row.id);
  return (await matchingTurns({ search }, ids))[id]?.turns;
}

/** With the index as it is, and again once it is whole. */
async function found(search: string) {
  const turns = await turnsWith(search);
  await indexTrajectories();
  expect(await countUnindexed()).toBe(0);
  expect(await turnsWith(search), "once indexed").toEqual(turns);
  return turns;
}

beforeEach(async () => {
  id = await importRun(
    toolRun(
      [
        {
          thought: "Where is avoidWalls or getHTTPResponse defined?",
          command: "grep -rn flood_fill src/bot/strategy.py",
          output: "\x1b[31mFAILED\x1b[0m x.py::\x1b[1mtest_wall größe 蛇が壁に当たる",
        },
        { thought: "It's 100% wrong.", command: "cat b.py", output: "KeyError: 'head'" },
        SUBMIT,
      ],
      { task: "Mend the serpent." },
    ),
  );
});

test.each<[string, number[] | undefined]>([
  ["serpent", [0]],
  ["avoidwalls", [1]],
  ["Walls", [1]],
  ["Response", [1]],
  ["httpresponse", [1]],
  ["x.py::test_wall", [1]],
  ["flood_fi", [1]],
  ["bot/strategy.py", [1]],
  ["failed", [1]],
  ["größe", [1]],
  ["壁に", [1]],
  ["KeyError: 'head'", [2]],
  ["100%", [2]],
  [".py", [1, 2]],
  ["GRÖSSE", undefined],
  ["GRÖßE", [1]],
  ["walls or get", [1]],
  ["%", [2]],
  ["alls", undefined],
  ["fill flood", undefined],
  ["a' | b:* & \\", undefined],
])("%j is found in turns %j, where a result counts with its command", async (search, turns) => {
  expect(await found(search)).toEqual(turns);
});

test("only the current rewrite is searched", async () => {
  await giveRewrite(id, 2, "An earlier wording.");
  await indexTrajectories();
  await giveRewrite(id, 2, "A later wording.");
  const findEach = () => Promise.all(["earlier wording", "earlier", "later wording", "later"].map(found));
  const listed = async (search: string) => (await trajectories({ search })).length;
  const restore = async (replaces: number, version: number | null) => {
    const trajectory = await loadCheckable(id);
    const restoration = { trajectoryId: id, turnIndex: 2, replaces, version, seenReviewers: [] };
    await changeTurns(id, (tx) => restoreVersion(tx, trajectory, restoration));
  };

  expect(await findEach()).toEqual([undefined, undefined, [2], [2]]);
  expect(await listed("earlier")).toBe(0);
  await restore(2, 1);
  expect(await findEach()).toEqual([[2], [2], undefined, undefined]);
  expect(await listed("later")).toBe(0);
  await restore(1, null);
  expect(await listed("wording")).toBe(0);
});

test("a huge output is searched to its end", async () => {
  const output = Array.from({ length: 300_000 }, (_, at) => `word${at}`).join(" ");
  id = await importRun(toolRun([{ command: "cat big", output }, SUBMIT]));
  expect([await found("word299999"), await found("word300000")]).toEqual([[1], undefined]);
  expect(await found("word299998 word299999")).toEqual([1]);
});

test("a word is found after a code that moves the cursor", async () => {
  id = await importRun(toolRun([{ command: "make", output: "\x1b7saved \x1bMraised" }, SUBMIT]));
  expect([await found("saved"), await found("saved raised")]).toEqual([[1], [1]]);
});

test("a NUL parts words, and its stored form is not searched", async () => {
  id = await importRun(toolRun([{ command: "find -print0", output: "first\0second" }, SUBMIT]));
  expect([await found("second"), await found("first\0sec"), await found("0000")]).toEqual([
    [1],
    [1],
    undefined,
  ]);
});

test("pages of a search follow the list's order, in both directions", async () => {
  const run = (turns: number) =>
    toolRun(
      [
        ...Array.from({ length: turns }, () => ({ command: `echo ${turns % 2 ? "odd one" : "even"}` })),
        SUBMIT,
      ],
      {
        task: `Task ${turns}`,
      },
    );
  await importTree(Object.fromEntries([3, 8, 1, 7, 2, 5].map((turns, at) => [`${at}.json`, run(turns)])));
  await indexTrajectories();
  const page = (anchor: object) =>
    listTrajectories({ search: "odd one" }, { size: 2, sort: "turns", descending: true, ...anchor });
  const first = await page({});
  const second = await page({ after: first.rows[1]!.id });

  expect(first).toMatchObject({ rows: [{ turns: 8 }, { turns: 6 }], hasNext: true });
  expect(second).toMatchObject({ rows: [{ turns: 4 }, { turns: 2 }], hasNext: false });
  expect(await page({ before: second.rows[0]!.id })).toEqual(first);
});

describe("beside a plain scan", () => {
  const PIECES = [
    ..."a I it the The test Test tests HTTP get 42 4 cannot verify Verify n t é É 壁 😀 İ K".split(" "),
    ...[" ", " ", " ", " ", "_", ".", "\\", "\\n", "%", "(", "]", "\n", "x".repeat(23), "-".repeat(50)],
  ];
  const text = fc
    .array(fc.constantFrom(...PIECES), { minLength: 4, maxLength: 25, size: "max" })
    .map((pieces) => `;${pieces.join("")};`);
  const turn = fc.record({ thought: text, command: text, output: text, rewrite: text });
  const WORD_START =
    /(?<![A-Za-z0-9])|(?![A-Za-z0-9])|(?<=\\[nt])|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/gu;
  const fold = (one: string) => one.replace(/[A-ZÉ]/g, (letter) => letter.toLowerCase());
  const holds = (whole: string, search: string) =>
    [...whole.matchAll(WORD_START)].some(({ index }) => fold(whole).startsWith(fold(search), index));

  test("a search finds the same turns unindexed, half indexed and indexed", async () => {
    await db().trajectory.deleteMany();
    const runs = fc.sample(fc.array(turn, { minLength: 1, maxLength: 3 }), { seed: 1, numRuns: 8 });
    const stored: string[] = [];
    for (const [at, turns] of runs.entries()) {
      stored.push(await importRun(toolRun(turns, { task: `Run ${at}` })));
      for (const [index, { rewrite }] of turns.entries())
        await giveRewrite(stored[at]!, index + 1, ";", { thought: rewrite, act: ";" });
    }

    const parts = ["thought", "command", "output", "rewrite"] as const;
    const searches = fc
      .sample(
        fc.tuple(
          fc.constantFrom(...runs.flat()),
          fc.constantFrom(...parts),
          fc.nat(),
          fc.integer({ min: 1, max: 40 }),
          fc.boolean(),
        ),
        { seed: 2, numRuns: 120, unbiased: true },
      )
      .map(([from, part, start, length, isLower], at) => {
        const characters = [...from[part].slice(1, -1)];
        const cut = characters
          .slice(start % characters.length)
          .slice(0, at % 2 ? length : 1 + (length % 6))
          .join("");
        return { part, search: isLower ? fold(cut) : cut };
      })
      // The scaffold's own words around an output are left out of the plain scan.
      .filter(
        ({ part, search }) =>
          search.trim() && !(part === "output" && holds(observed({ command: "" }), search)),
      );
    const expected = searches.map(({ part, search }) =>
      runs.flatMap((turns, at) => {
        const numbers = turns.flatMap((one, index) => (holds(one[part], search) ? index + 1 : []));
        return numbers.length > 0 ? [[stored[at], numbers]] : [];
      }),
    );
    expect(expected.filter((hits) => hits.length > 0).length).toBeGreaterThan(40);
    expect(expected.filter((hits) => hits.length === 0).length).toBeGreaterThan(10);

    async function expectSame(state: string) {
      for (const [at, { part, search }] of searches.entries()) {
        const selection = { where: formatTerm(termFor(part, search)) };
        const matches = await matchingTurns(selection, stored);
        const listed = (await trajectories(selection)).map((row) => [row.id, matches[row.id]?.turns]);
        expect(listed, `${selection.where}, ${state}`).toEqual(expected[at]);
        expect(Object.keys(matches)).toHaveLength(listed.length);
      }
    }
    await expectSame("unindexed");
    await indexTrajectories();
    await expectSame("indexed");
    await db().searchEntry.deleteMany({
      where: { trajectory: { id: { in: stored.filter((_, at) => at % 2) } } },
    });
    await expectSame("half indexed");
  });
});

test("a page of a search goes on past the trajectories that are searched first", async () => {
  const runs = Array.from({ length: SEARCHED_FIRST + 3 }, (_, at) =>
    toolRun([SUBMIT], { task: `${at < SEARCHED_FIRST - 3 ? "Hay" : "Needle"} ${at}` }),
  );
  await importTree({ "runs.jsonl": runs.map((run) => JSON.stringify(run)).join("\n") });
  await indexTrajectories();
  const { rows: last } = await listTrajectories({}, { size: 6, descending: true });

  expect(await listTrajectories({ search: "needle" }, { size: 5 })).toMatchObject({
    rows: last.reverse().slice(0, 5),
    hasNext: true,
  });
});
