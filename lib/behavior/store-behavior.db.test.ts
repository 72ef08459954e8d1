import { text } from "node:stream/consumers";
import { beforeEach, expect, test } from "vitest";
import { metadata, SUBMIT, textRun, toolRun } from "../../tests/support/runs";
import { exportRows, finish, importRun, importTree, trajectories } from "../../tests/support/stages";
import { jobResult } from "../platform/jobs/read-jobs";
import { listFacets } from "../trajectory/selection/facets";
import type { Selection } from "../trajectory/selection/selection";
import { trajectoriesCsv } from "../trajectory/trajectories-csv";
import { matchingTurns } from "../turns/matching-turns";
import { profileSchema } from "./profile";
import { DEFAULT_COEFFICIENTS } from "./quality";
import { countStaleScores } from "./read-behavior";
import { reportBehavior } from "./report-behavior";
import { rescoreJob, startRescore, withCoefficients, withoutProfile, withProfile } from "./rescore-request";

const EDIT = { command: "sed -i 's/a/b/' main.py" };
const CHECK = { command: "python -m py_compile main.py" };
const RESULTS = { command: "cat /logs/rounds/0/results.json" };

const scores = async (selection?: Selection) =>
  (await trajectories(selection)).map(({ name, quality, weight }) => [name, quality, weight]);
const rescore = async (change?: Parameters<typeof startRescore>[1]) =>
  jobResult(rescoreJob, await finish(await startRescore("command", change)));

beforeEach(() =>
  importTree({
    "metadata.json": metadata([
      [1, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
    ]),
    "players/blue/blue_r1.traj.json": textRun([EDIT, SUBMIT], { model: "blue" }),
    "players/red/red_r1.traj.json": toolRun([RESULTS, EDIT, CHECK, SUBMIT], { model: "red" }),
    "players/red/red_r2.traj.json": toolRun([EDIT, CHECK, EDIT, SUBMIT], { model: "red" }),
  }).then(() => undefined),
);

test("an import scores each trajectory, under its arena's profile", async () => {
  expect(await scores()).toEqual([
    ["blue, round 1", 0.2, 0.3],
    ["red, round 1", 0.9, 2.04],
    ["red, round 2", 0.625, 1.1],
  ]);
  expect((await trajectories())[0]).toMatchObject({ profile: "battlesnake", risks: ["unchecked-submit"] });
});

test("a command that cannot be parsed never fails an import", async () => {
  const id = await importRun(textRun([{ command: "if then (( 'unclosed" }, SUBMIT]));
  expect(await matchingTurns({ tag: "other" }, [id])).toMatchObject({ [id]: { turns: [1] } });
});

test.each<[Selection, string[]]>([
  [{ arena: "battlesnake", round: 2 }, ["red, round 2"]],
  [{ qualityFrom: 0.625, qualityBelow: 0.9 }, ["red, round 2"]],
  [{ tag: "check", outcome: "won" }, ["red, round 1"]],
  [{ category: "A" }, ["red, round 1"]],
  [{ risk: "unchecked-submit", exitStatus: "Submitted" }, ["blue, round 1", "red, round 2"]],
  [{ checking: "all" }, ["red, round 1"]],
  [{ risk: "secret" }, []],
])("%o selects %o", async (selection, names) => {
  expect((await scores(selection)).map(([name]) => name)).toEqual(names);
});

test("the filters offer the values that are there", async () => {
  const facets = await listFacets({ where: "model:blue" }, []);
  const offered = facets.map(({ field, values }) => [
    field,
    values.map(({ value, count }) => `${value} ${count}`),
  ]);
  expect(Object.fromEntries(offered)).toMatchObject({
    collection: ["runs 1"],
    model: ["red 2", "blue 1"],
    arena: ["BattleSnake 1"],
    outcome: ["lost 1"],
  });
});

test("changing a coefficient re-scores, and quality weights wait for that", async () => {
  const weights = async () =>
    (await exportRows({ target: "original", weights: "quality" })).rows.map(({ weight }) => weight).sort();
  expect(await weights()).toEqual([0.3, 1.1, 2.04]);
  await startRescore("command", withCoefficients({ ...DEFAULT_COEFFICIENTS, mostWeight: 1.5 }));
  expect(await countStaleScores()).toBe(3);
  await expect(weights()).rejects.toThrow(/Re-score first/);
  expect([await rescore(), await rescore()]).toEqual([{ rescored: 3 }, { rescored: 0 }]);
  expect(await weights()).toEqual([0.3, 1.1, 1.5]);
});

test("a user's profile changes what counts as the product, until it is removed", async () => {
  await rescore(
    withProfile(profileSchema.parse({ name: "mine", arenas: ["BattleSnake"], scratch: ["main.py"] })),
  );
  expect((await trajectories())[0]).toMatchObject({ profile: "mine", quality: 0.5, risks: [] });
  await rescore(withoutProfile("mine"));
  expect((await trajectories())[0]).toMatchObject({ profile: "battlesnake", quality: 0.2 });
});

test("the behaviour report gives each figure with its sample", async () => {
  const { groups, figures } = await reportBehavior({}, "teacher");
  const cells = (title: string, label: string) =>
    figures
      .find((figure) => figure.title === title)!
      .rows.find((row) => row.label === label)!
      .cells.map(({ sum, size }) => `${sum}/${size}`);
  expect(groups).toMatchObject([
    { name: "red", trajectories: 2, commands: 8 },
    { name: "blue", trajectories: 1, commands: 2 },
  ]);
  expect(cells("Diagnostic categories", "A Round results")).toEqual(["1/8", "0/2"]);
  expect(figures.flatMap(({ rows }) => rows.map(({ label }) => label))).not.toContain("C Slices of one game");
  expect(cells("Tag mix", "edit")).toEqual(["3/8", "1/2"]);
  expect(cells("Quality", "0.2 to under 0.4")).toEqual(["0/2", "1/1"]);
  expect(cells("Risks", "Submitted unchecked")).toEqual(["1/2", "1/1"]);
  expect(cells("Quality over rounds", "Round 2")).toEqual(["0.625/1", "0/0"]);
  expect(cells("Checking against success", "Every edit checked")).toEqual(["1/1", "0/0"]);
  expect((await reportBehavior({ round: 1 }, "collection")).groups).toMatchObject([
    { name: "runs", trajectories: 2, commands: 6 },
  ]);
});

test("with several filters, a row opens at its risk, with the evidence", async () => {
  const { id } = (await trajectories()).at(-1)!;
  expect((await matchingTurns({ tag: "check", risk: "unchecked-submit" }, [id]))[id]).toEqual({
    turns: [4],
    excerpt: expect.any(String),
  });
});

test("the CSV follows the filter and order, and no cell is a formula", async () => {
  await importRun({ ...textRun([SUBMIT], { model: "@SUM(1)" }), instance_id: '=HYPERLINK("x");=1' });
  const lines = (
    await text(await trajectoriesCsv({ qualityBelow: 0.6 }, { sort: "quality", descending: true }))
  )
    .trim()
    .split("\n");
  expect(lines).toEqual([
    expect.stringContaining('"quality","weight"'),
    expect.stringMatching(/,"'=HYPERLINK\(""x""\);=1",.*,"'@SUM\(1\)",/),
    expect.stringContaining(",0.2,0.3,unchecked-submit,"),
  ]);
});
