// Every count that is a link opens exactly what it counted.
import { beforeEach, expect, test } from "vitest";
import { metadata, steps, SUBMIT, textRun } from "../../tests/support/runs";
import { giveRewrite, importTree, judge, trajectories } from "../../tests/support/stages";
import { db } from "../platform/db/client";
import { rewrittenCount } from "../trajectory/model/status";
import { listFacets } from "../trajectory/selection/facets";
import { labelNames } from "../trajectory/selection/fields";
import { findMistake } from "../trajectory/selection/known-names";
import { formatQuery, parseQuery, withOnly } from "../trajectory/selection/query";
import { searchOnce } from "../trajectory/selection/search-once";
import { narrowed, queryOf, selectionOf, type Selection } from "../trajectory/selection/selection";
import { countTurns } from "../turns/count-turns";
import { countMatchingTurns, matchingTurns } from "../turns/matching-turns";
import { reportBehavior, type Grouping } from "./report-behavior";

const EDIT = { command: "sed -i 's/a/b/' main.py" };
const TWO_EDITS = { command: "sed -i 's/c/d/' main.py && cat main.py && sed -i 's/e/f/' bot.py" };
const CHECK = { command: "python -m py_compile main.py" };
const NEEDLE = { thought: "Find the needle.", command: "cat /logs/rounds/0/results.json" };

beforeEach(async () => {
  await importTree({
    "metadata.json": metadata([
      [1, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
    ]),
    "players/blue/blue_r1.traj.json": textRun([NEEDLE, EDIT, SUBMIT], { model: "blue" }),
    "players/red/red_r1.traj.json": textRun([NEEDLE, TWO_EDITS, CHECK, SUBMIT], { model: "maker/red" }),
    "players/red/red_r2.traj.json": textRun([EDIT, CHECK, EDIT, SUBMIT], { model: "maker/red" }),
  });
  const others = Array.from({ length: 9 }, (_, at) => [
    `run${at}.json`,
    textRun([...steps(at), EDIT, SUBMIT], { task: `Task ${at}`, model: at % 2 ? "red" : "blue" }),
  ]);
  await importTree(Object.fromEntries(others), "my, others");
  for (const [at, { id }] of (await trajectories()).entries()) {
    const labels = { score: at * 0.15 - 0.3, "time to fix": ["<15 min", "1..4 hours", 'a "day"'][at % 3] };
    await db().trajectory.update({
      where: { id },
      data: {
        labels: at === 5 ? {} : labels,
        repository: ["Django/django", "django/django", "sympy/sympy", null][at % 4],
        clearedRisks: at === 4 ? ["unchecked-submit"] : [],
        heldOut: at === 6,
      },
    });
  }
});

const SELECTIONS: Selection[] = [
  {},
  { search: "needle" },
  { risk: "unchecked-submit" },
  { where: "tag:check quality:>=0.5" },
  { collection: "my, others", where: "model:red,blue -repository:sympy/sympy thought:part" },
];

async function turnsListed(selection: Selection): Promise<number[][]> {
  const ids = (await trajectories(selection)).map(({ id }) => id);
  const matches = await matchingTurns(selection, ids);
  return ids.map((id) => matches[id]?.turns ?? []);
}

test.each<[Selection, Grouping]>([
  ...SELECTIONS.map((selection): [Selection, Grouping] => [selection, "teacher"]),
  ...(["collection", "outcome", "repository", "label.time to fix", "label.score"] as const).map(
    (by): [Selection, Grouping] => [{}, by],
  ),
])("on Behaviour, under %o by %s", async (selection, by) => {
  const { groups, figures } = await reportBehavior(selection, by);
  expect(groups.length).toBeGreaterThan(0);
  if (by !== "collection")
    expect(groups.reduce((sum, { trajectories }) => sum + trajectories, 0)).toBe(
      (await countTurns(selection)).trajectories,
    );
  for (const { title, kind, rows } of figures) {
    const isOfCommands = title === "Tag mix" || title === "Diagnostic categories";
    for (const { terms, cells } of rows) {
      for (const [at, { sum, size }] of cells.entries()) {
        const link = narrowed(selection, [...groups[at]!.terms, ...terms]);
        const opened = isOfCommands
          ? ((await countMatchingTurns(link))?.times ?? 0)
          : (await countTurns(link)).trajectories;
        expect(opened, link.where).toBe(kind === "mean" ? size : sum);
      }
    }
  }
});

test("a bar under a search or a risk lists its own turns", async () => {
  const edits = parseQuery("collection:runs tag:edit");
  expect(await turnsListed(narrowed({ search: "needle" }, edits))).toEqual([[2], [2]]);
  expect(await turnsListed(narrowed({ risk: "unchecked-submit" }, edits))).toEqual([[2], [1, 3]]);
  expect(await countMatchingTurns(narrowed({ search: "needle" }, edits))).toEqual({
    term: "tag:edit",
    turns: 2,
    times: 3,
  });
});

test("a label's chart holds every trajectory that has the label", async () => {
  const { figures } = await reportBehavior({}, "collection");
  const totals = (title: string) =>
    figures
      .find((figure) => figure.title === title)!
      .rows.map(({ label, cells }) => [label, cells.reduce((total, { sum }) => total + sum, 0)]);
  expect(totals("Label: score")).toEqual([
    ["-0.5 to under 0", 2],
    ["0 to under 0.5", 3],
    ["0.5 to under 1", 3],
    ["1 and over", 3],
  ]);
  expect(Object.fromEntries(totals("Label: time to fix"))).toEqual({
    "<15 min": 4,
    "1..4 hours": 4,
    'a "day"': 3,
  });
});

test.each(SELECTIONS)("in the facets, under %o", async (selection) => {
  const facets = await listFacets(await searchOnce(selection), await labelNames());
  expect(facets.filter(({ values }) => values.length > 0).length).toBeGreaterThan(5);
  for (const { field, values } of facets) {
    for (const { value, count } of values) {
      const link = formatQuery(withOnly(parseQuery(queryOf(selection)), field, value));
      expect([await findMistake(link), (await countTurns(selectionOf(link))).trajectories], link).toEqual([
        undefined,
        count,
      ]);
    }
  }
});

test("on the Overview", async () => {
  const { id } = (await trajectories()).at(-1)!;
  await giveRewrite(id, 1, "I look at the first part.");
  await giveRewrite(id, 2, "It failed 9917 times in invented/file.py.");
  await giveRewrite(id, 3, "I look at the next part.");
  await judge(id, 3, "approve");
  const totals = await countTurns();
  const counted = { rewritten: rewrittenCount(totals), flagged: totals.flagged, approved: totals.approved };
  for (const [review, turns] of Object.entries(counted)) {
    const link = { review } as Selection;
    expect(turns, review).toBeGreaterThan(0);
    expect((await turnsListed(link)).flat(), review).toHaveLength(turns);
    expect((await countMatchingTurns(link))?.turns, review).toBe(turns);
  }
  for (const states of ["flagged,pending", "flagged,approved", "unwritten,rewritten,approved"]) {
    const link = { where: `review:${states}` };
    expect((await turnsListed(link)).flat(), states).toHaveLength((await countMatchingTurns(link))!.turns);
  }
});
