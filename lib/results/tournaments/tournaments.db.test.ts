import path from "node:path";
import { expect, test } from "vitest";
import { CORPUS, hasCorpus } from "../../../tests/support/files";
import {
  DROPPED_REPLY,
  metadata,
  REFUSED_REPLY,
  steps,
  SUBMIT,
  textRun,
  toolRun,
} from "../../../tests/support/runs";
import { scoreTable } from "../../../tests/support/score-table";
import { exportRows, importPaths, importTree } from "../../../tests/support/stages";
import { trainedRun } from "../../../tests/support/trained-run";
import { compareModels } from "./compare";
import { comparisonCsv, comparisonMarkdown } from "./comparison-files";
import {
  briefMatchup,
  briefTournament,
  formatCounts,
  formatP,
  interpretMatchup,
  interpretTournament,
} from "./describe-results";
import { linkToRun } from "./lineage";
import { mergeNames, renamePlayer, unmergeName } from "./model-names";
import { listTournaments } from "./read-tournaments";
import { modelsIn, standingsOf } from "./standings";
import { inEveryExperiment } from "./tournament";
import { playerWinRecord } from "./win-record";

const importLabels = (...tournaments: string[]) => importTree({ "scores.csv": scoreTable(...tournaments) });
/** As a table whose every label is one model. */
async function importTable(...tournaments: string[]) {
  await importLabels(...tournaments);
  for (const label of new Set(tournaments.flatMap((one) => one.split(" ").slice(1, 3))))
    await mergeNames({ name: inEveryExperiment(label), into: label });
}
const standings = async () => standingsOf(await listTournaments(), "normal");
const namesByGroup = async () =>
  (await standings()).groups.map((group) => group.map(({ name }) => name).join(""));
const pairOf = async (one, other) =>
  (await standings()).pairs.find((pair) => pair.one === one && pair.other === other)!;

test.skipIf(!hasCorpus)("the paper's score table gives the paper's tallies", async () => {
  await importPaths([path.join(CORPUS, "codeclash/paper-results")]);
  const rows = (await listTournaments()).map((tournament) => {
    const tally = playerWinRecord(tournament, tournament.players[0].name, "normal");
    return `${formatCounts(tally)} ${tournament.rounds.filter(({ isAbnormal }) => isAbnormal).length} ${formatP(tally.p)}`;
  });
  const expected = [
    "9–3–1 2 0.146",
    "12–0–0 3 0.00049",
    "0–15–0 0 0.00006",
    "1–12–0 2 0.0034",
    "6–2–1 6 0.289",
    "1–12–1 1 0.0034",
  ];
  expect(rows.sort()).toEqual(
    [...expected, "3–6–3 3 0.508", "11–1–2 1 0.0063", "3–1–0 11 0.625", "8–3–3 1 0.227", "0–1–0 14 1"].sort(),
  );
});

test("round 0 is left out, draws can take a round, and sweeps and invalid submissions are counted both ways", async () => {
  const rounds = [
    [90, 10, 0],
    [60, 30, 10],
    [30, 20, 50],
    [0, 100, 0],
    [0, 0, 100],
    [70, 30, 0],
  ];
  const short = metadata(
    [
      [0, 0, 9],
      [9, 0, 0],
    ],
    { id: "short" },
  );
  short.config.game.sims_per_round = 9;
  await importTree({
    "a/metadata.json": metadata(rounds, { id: "long", invalidFor: "blue 5" }),
    "b/metadata.json": short,
  });
  const tallies = (await listTournaments()).map((one) => [
    one.name,
    ...["normal", "all"].map((counting) => formatCounts(playerWinRecord(one, "red", counting))),
  ]);
  expect(tallies.sort()).toEqual([
    ["long", "1–0–1", "2–1–2"],
    ["short", "1–0–0", "1–0–0"],
  ]);
  expect((await standings()).groups[0].map(({ name, invalid }) => [name, invalid.count, invalid.of])).toEqual(
    [
      ["red", 0, 6],
      ["blue", 1, 6],
    ],
  );
});

test("with three players, chance is a third, and those behind the winner are ranked by points", async () => {
  const three = metadata(Array(6).fill([50, 20, 0]));
  three.config.players.push({ name: "green", config: { model: { model_name: "green" } } });
  for (const round of Object.values(three.round_stats)) round.scores.green = 30;
  await importTree({ "metadata.json": three });
  expect(playerWinRecord((await listTournaments())[0], "red", "normal").p).toBeCloseTo(2 / 3 ** 5);
  expect(await namesByGroup()).toEqual(["redgreenblue"]);
  expect(interpretTournament((await listTournaments())[0], "normal")).toMatch(
    /^red won 5 rounds of 5, which is unlikely/,
  );
});

test("one tournament is read as one, however lopsided, and says how many more it takes", async () => {
  await importTable("e a b WWWWWWWWWLLLT");
  expect(interpretMatchup(await pairOf("a", "b"), "a", "b")).toMatch(
    /^a won 9 rounds to 3, which could well be chance\. Settling it takes 5 more tournaments.*about 39/,
  );
});

test("rounds that move together widen the interval, and only tournaments settle a pair", async () => {
  const sweep = (letter) => letter.repeat(15);
  await importTable(
    ...[..."WWWL"].map((letter, at) => `e${at} a b ${sweep(letter)}`),
    ...[..."123456"].map((at) => `f${at} c d WWL`),
  );
  const [lopsided, steady] = [await pairOf("a", "b"), await pairOf("d", "c")];
  expect([formatCounts(lopsided.rounds), lopsided.rounds.rate.low]).toEqual([
    "45–15–0",
    expect.closeTo(0.194),
  ]);
  expect(interpretMatchup(lopsided, "a", "b")).toContain(
    "a won 3 tournaments to 1, which could well be chance",
  );
  expect(interpretMatchup(steady, "d", "c")).toBe(
    "c won 6 tournaments to 0, which is unlikely to be chance: it is the stronger.",
  );
});

test("with many tournaments, resampling them gives the interval", async () => {
  await importTable(...[..."WWWWWWLL"].map((letter, at) => `e${at} a b ${letter.repeat(15)}`));
  const { low } = (await pairOf("a", "b")).rounds.rate;
  expect([0.375, 0.5]).toContain(low);
});

test("an unfinished tournament counts only once its other rounds could not turn it", async () => {
  const after = async (rounds) => {
    const stopped = metadata(Array(rounds + 1).fill([60, 40, 0]));
    await importTree({
      "metadata.json": { ...stopped, config: { ...stopped.config, tournament: { rounds: 6 } } },
    });
    return (await standings()).pairs.length;
  };
  expect([await after(3), await after(4)]).toEqual([0, 2]);
});

test("groups that never met are apart until a name is merged, and a label can be renamed in one tournament", async () => {
  await importTable("e a b W", "f c d LW", "g s s W", "h a t T");
  expect((await namesByGroup()).sort()).toEqual(["ab", "cd", "st"]);
  await mergeNames({ name: "c", into: "b" });
  expect(await namesByGroup()).toEqual(["abd", "st"]);
  await expect(mergeNames({ name: "b", into: "c" })).rejects.toThrow("already counts as");
  await unmergeName("c");
  const { id } = (await listTournaments()).find(({ name }) => name === "f")!;
  await renamePlayer({ tournamentId: id, player: "d", countsAs: "a" });
  expect(await namesByGroup()).toEqual(["cab", "st"]);
});

test("a linked student is compared with its base and teacher, and a tournament in its dataset is called out", async () => {
  await importTree({
    "t/metadata.json": metadata(
      [
        [0, 0, 9],
        [60, 40, 0],
      ],
      { id: "=seen|<b>" },
    ),
    "t/players/red/red_r1.traj.json": textRun(
      [REFUSED_REPLY, { command: "cat /logs/rounds/0/results.json" }, ...steps(2)],
      { model: "maker/red" },
    ),
    "u/metadata.json": metadata(
      [
        [0, 0, 9],
        [40, 60, 0],
      ],
      { id: "unseen" },
    ),
  });
  const { dataset } = await exportRows({ target: "original" });
  await mergeNames({ name: "red", into: "=pupil" });
  await linkToRun({ name: "=pupil", runId: await trainedRun(dataset.id) });

  const comparison = await compareModels({ student: "red", teacher: "absent" });
  expect(comparison).toMatchObject({
    sides: { student: "=pupil", base: "blue" },
    lineage: { leaked: [{ name: "=seen|<b>" }] },
  });
  const markdown = comparisonMarkdown(comparison);
  for (const line of [
    "Warning: turns of =seen\\|\\<b\\> are in that dataset",
    "| =pupil against blue | Without abnormal rounds | 1–1–0 | 1–1–0 |",
    "| Refused replies, of all replies | 25.0%, 1 of 4 | no data | no data |",
    "| A Round results | 33.3%, 1 of 3 |",
    "| C Slices of one game | 0.0%, 0 of 3 |",
    "| Submitted unchecked |",
    "| =pupil against blue | Without abnormal rounds | 0–1–0 | 0–1–0 |",
    "They have not met",
  ])
    expect(markdown).toContain(line);
  expect(comparisonCsv(comparison)).toContain(`"'=pupil against blue"`);
});

test("every reading names the winner, from either side", async () => {
  await importLabels(`e a b ${"L".repeat(15)}`, `f c d ${"W".repeat(12)}`, "g x y WL", "h v w T");
  const tournaments = await listTournaments();
  const readings = Object.fromEntries(
    tournaments.map((one) => [
      one.name,
      [briefTournament(one), interpretTournament(one, "normal").split(",")[0]],
    ]),
  );
  expect(readings).toEqual({
    e: ["b ahead: unlikely to be chance", "b won 15 rounds to 0"],
    f: ["c ahead: unlikely to be chance", "c won 12 rounds to 0"],
    g: ["Level", "x and y won 1 round each"],
    h: ["Nothing decided", "No round was decided"],
  });
  for (const sides of [
    ["a", "b"],
    ["b", "a"],
  ]) {
    expect(interpretMatchup(await pairOf(...sides), ...sides)).toMatch(/^b won 15 rounds to 0/);
    expect(briefMatchup(await pairOf(...sides), ...sides)).toBe("b ahead: one tournament only");
  }
});

const models = async (filter?) => modelsIn(await listTournaments(filter));
const modelsByExperiment = async () =>
  Object.fromEntries(
    (await listTournaments()).map(({ name, players }) => [
      name,
      players.map(({ model }) => model).join(", "),
    ]),
  );

test("a table's label is another model in each experiment, until it is merged", async () => {
  await importLabels("e SFT base W", "f SFT base L", "g once SFT W");
  expect(await models()).toEqual(["base (e)", "base (f)", "once", "SFT (e)", "SFT (f)", "SFT (g)"]);

  await mergeNames({ name: inEveryExperiment("base"), into: "base" });
  await mergeNames({ name: "SFT (g)", into: "SFT (f)" });
  await importTree({ "later.csv": scoreTable("h SFT base W") }, "later");
  expect(await models()).toEqual(["base", "once", "SFT (e)", "SFT (f)", "SFT (h)"]);
  expect(await models({ collection: "later" })).toEqual(["base", "SFT (h)"]);

  await unmergeName(inEveryExperiment("base"));
  expect(await models({ collection: "later" })).toEqual(["base (h)", "SFT (h)"]);
  await mergeNames({ name: "base", into: "qwen" });
  expect(await models({ collection: "later" })).toEqual(["qwen", "SFT (h)"]);
});

test("merges of one experiment's player still hold once its label is one model", async () => {
  await importLabels("e SFT base W", "f SFT base L", "g tuned other W");
  await mergeNames({ name: "tuned", into: "SFT (e)" });
  await mergeNames({ name: "SFT (f)", into: "other" });
  await mergeNames({ name: inEveryExperiment("SFT"), into: "SFT" });
  expect(await modelsByExperiment()).toEqual({ e: "SFT, base (e)", f: "other, base (f)", g: "SFT, other" });
  await unmergeName(inEveryExperiment("SFT"));
  expect(await modelsByExperiment()).toMatchObject({ e: "SFT (e), base (e)", g: "SFT (e), other" });
});

test("a merge into a label still holds once another experiment uses the label", async () => {
  await importLabels("e SFT base W", "f qwen tuned L");
  await mergeNames({ name: "qwen", into: "base" });
  await mergeNames({ name: "SFT (g)", into: "SFT" });
  await importTree({ "later.csv": scoreTable("g SFT base W") }, "later");
  expect(await modelsByExperiment()).toEqual({ e: "SFT (e), base", f: "base, tuned", g: "SFT, base" });
});

test("comparing a label that is rated apart says so, and not that it never played", async () => {
  await importLabels("e SFT base W", "f SFT other L");
  const markdown = comparisonMarkdown(await compareModels({ student: "SFT", base: "base" }));
  expect(markdown).toContain("SFT is rated apart in each experiment. Choose one, such as SFT");
});

test("separating one step of a chain of merges undoes that step alone", async () => {
  await importLabels("e a b W", "f c d W");
  await mergeNames({ name: "a", into: "b" });
  await mergeNames({ name: "b", into: "c" });
  expect(await models()).toEqual(["c", "d"]);
  await expect(mergeNames({ name: "c", into: "a" })).rejects.toThrow("a already counts as c");
  await unmergeName("b");
  const [{ players }] = (await listTournaments()).filter(({ name }) => name === "e");
  expect(players.map(({ model }) => model)).toEqual(["b", "b"]);
});

test("each dropped reply counts, in a row or in a round of nothing else", async () => {
  const dropped = [DROPPED_REPLY, DROPPED_REPLY, DROPPED_REPLY];
  await importTree({
    "some.traj.json": toolRun([{ command: "ls" }, ...dropped.slice(1), SUBMIT], { model: "some" }),
    "only.traj.json": toolRun(dropped, { model: "only" }),
  });
  expect(comparisonMarkdown(await compareModels({ student: "some", base: "only" }))).toContain(
    "| Refused replies, of all replies | 50.0%, 2 of 4 | 100.0%, 3 of 3 |",
  );
});
