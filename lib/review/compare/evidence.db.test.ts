import { expect, test } from "vitest";
import { SUBMIT, textRun } from "../../../tests/support/runs";
import { finish, giveRewrite, importRun, judge, standIn } from "../../../tests/support/stages";
import { judgeRequestSchema, startJudge } from "../../checks/judge/start-judge";
import { newRecipeSchema, saveRecipe } from "../../recipes/recipes";
import { advanceQueue, advanceSchema } from "../queue/advance-queue";
import { loadQueueView, requireNotReadingBlind } from "../queue/queue-view";
import { saveSecondShare } from "../team/second-opinions";
import { loadTurnView, type TurnView } from "../turn-view";

const FILLER = "nothing of note\n".repeat(3000);
const SECOND = { selection: {}, order: "second" } as const;

/** Turn 6, whose observation is `output`. */
async function turnWith(obs: string, output = "ok") {
  const run = textRun(
    [
      { command: "ls", output: "README\nplanner.py" },
      ...["pwd", "id", "date"].map((command) => ({ command, output: "fine" })),
      { command: "python stats.py", output },
      { command: "cat planner.py", output: "def flood_fill" },
      SUBMIT,
    ],
    { task: "Improve the bot.\nIt collides with walls near corners." },
  );
  const turn = { trajectoryId: await importRun(run), turnIndex: 6 };
  await giveRewrite(turn.trajectoryId, 6, obs);
  return turn;
}

const marked = (pieces: string[]) => pieces.map((piece, at) => (at % 2 ? `«${piece}»` : piece)).join("");

const citedLines = ({ comparison }: TurnView) =>
  comparison.excerpts[0].flatMap(({ line, pieces }) => (pieces ? `${line + 1} ${marked(pieces)}` : []));

const citations = ({ comparison }: TurnView) =>
  comparison.rows
    .flatMap(({ rewrite }) => rewrite.filter(({ part }) => part === "obs"))
    .map((sentence) =>
      sentence.citations.map(({ basis, place, line, pieces = [] }) =>
        `${basis} ${place.turnIndex}:${line} ${marked(pieces)}`.trim(),
      ),
    );

test("the observation is folded to the line that is meant, even in the middle that is not sent", async () => {
  const output = `seed 431\n${FILLER}starved in 431 games\n${FILLER}ValueError: no food\ndone`;
  const view = await loadTurnView(await turnWith("It starved in 431 games.", output));
  expect(view.observation[0].text.omitted).toBeGreaterThan(0);
  expect(citedLines(view)).toEqual(["3002 starved in «431» games"]);
  expect(view.rewrite.specifics[0].place.start).toBe(output.lastIndexOf("431"));
  expect(view.comparison.excerpts[0].length).toBeLessThan(27);
  expect(view.comparison.excerpts[0].slice(-2)).toMatchObject([{ failure: true }, { text: "done" }]);
});

test.each([
  ["\n", true],
  ["0", false],
])("after the output %j, it is %s that there was no line to cite", async (output, hasNoOutput) => {
  const { comparison } = await loadTurnView(await turnWith("It printed nothing.", output));
  expect(comparison.hasNoOutput).toBe(hasNoOutput);
});

test("an entry of a listing is cited by its plain name, and a name where it stands whole", async () => {
  const output =
    "drwxr-xr-x 2 me me 4096 backend\nthe backend is down\ndef _check_run_all():\ndef run_all():";
  const view = await loadTurnView(await turnWith("The root has a backend. I saw run_all.", output));
  expect(citedLines(view)).toEqual(["1 drwxr-xr-x 2 me me 4096 «backend»", "4 def «run_all»():"]);
});

test("a phrase is cited even where one of its words is common", async () => {
  const output = `${"set up shard\n".repeat(30)}shard succeeded\nsucceeded in leaving`;
  const view = await loadTurnView(await turnWith("Both end in shard succeeded.", output));
  expect(citedLines(view)).toEqual(["31 «shard succeeded»"]);
});

test("the number of a heading is no dropped fact", async () => {
  const trajectoryId = await importRun(
    textRun([{ thought: "Go.\n## Step 4: Rerun all 57 games", command: "ls" }, SUBMIT]),
  );
  await giveRewrite(trajectoryId, 1, "Nothing has run.");
  expect((await loadTurnView({ trajectoryId, turnIndex: 1 })).comparison.facts.dropped).toEqual(["57"]);
});

test("a lone digit is not cited from an earlier turn", async () => {
  const run = textRun([
    { command: "cat a", output: "x == 0 and y" },
    { command: "pwd", output: "/" },
    SUBMIT,
  ]);
  const trajectoryId = await importRun(run);
  await giveRewrite(trajectoryId, 3, "It returned 0 and ended.");
  const view = await loadTurnView({ trajectoryId, turnIndex: 3 });
  expect(view.rewrite.specifics[0].place.turnIndex).toBe(2);
  expect(citations(view)).toEqual([[]]);
});

test("a line of a megabyte is cut around its marks", async () => {
  const padding = "x ".repeat(300_000);
  const view = await loadTurnView(await turnWith("It won 431 and lost 977.", `${padding}431 ${padding}977`));
  expect(citedLines(view)).toEqual([expect.stringMatching(/^1 ….*«431».*….*«977»$/)]);
  expect(JSON.stringify(view.comparison).length).toBeLessThan(20_000);
});

test("an earlier line, the task and a leak are quoted in place, and nothing is cited without a match", async () => {
  const obs =
    "There is a planner.py. The bot collides with walls in corners. It has flood_fill. All is well.";
  expect(citations(await loadTurnView(await turnWith(obs)))).toEqual([
    ["specific 2:2 «planner.py»"],
    ["wording 1:2 It «collides» with «walls» near «corners»."],
    ["hindsight 7:1 def «flood_fill»"],
    [],
  ]);
});

const misplaced = ({ comparison }: TurnView) =>
  comparison.rows.flatMap(({ rewrite }) => rewrite.flatMap((sentence) => sentence.misplaced));

test("what a sentence gives as the task's is cited only from the task", async () => {
  const task = "Improve the bot.\nIt crashes in pick_move at line 191.\nHunger kills it.";
  const output = "191 def other():\n192 pick_move(eat_food)\nhunger kills nobody";
  const trajectoryId = await importRun(textRun([{ command: "cat a", output }, SUBMIT], { task }));
  const obs = [
    "The issue says pick_move crashes at line 191.",
    "The report mentions eat_food.",
    "According to the task, hunger kills it.",
    "The issue is in eat_food.",
    "The issue names pick_move, and the file has eat_food.",
  ];
  await giveRewrite(trajectoryId, 2, obs.join(" "));
  const view = await loadTurnView({ trajectoryId, turnIndex: 2 });
  expect(citations(view)).toEqual([
    ["specific 1:2 It crashes in «pick_move» at line «191»."],
    [],
    ["wording 1:3 «Hunger kills» it."],
    ["specific 2:2"],
    ["specific 2:2", "specific 1:2"],
  ]);
  expect(misplaced(view)).toEqual([{ text: "eat_food", origin: "task" }]);
});

test("a file that the agent says it read is cited from its command, and a listing is no evidence of that", async () => {
  const run = textRun([
    { command: "cd src && cat board.py", output: "pass" },
    ...["pwd", "id", "date", "env"].map((command) => ({ command, output: "fine" })),
    { command: "find .", output: "src/board.py\nsrc/moves.py\nsrc/flood_fill" },
    SUBMIT,
  ]);
  const trajectoryId = await importRun(run);
  const obs = "I have already read src/board.py. I ran `src/moves.py`. My search for flood_fill failed.";
  await giveRewrite(trajectoryId, 7, obs, { thought: "It gets clear once I read src/moves.py." });
  const view = await loadTurnView({ trajectoryId, turnIndex: 7 });
  expect(citations(view)[0]).toContain("specific 1:1 cd src && cat «board.py»");
  expect(citations(view).slice(1)).toEqual([[], []]);
  expect(misplaced(view)).toEqual([
    { text: "src/moves.py", origin: "commands" },
    { text: "flood_fill", origin: "commands" },
  ]);
});

test("the judge's evidence is cited if it is real, and a blind queue is sent the same with or without a judge", async () => {
  const turn = await turnWith(
    "Hunger kills it. It is slow. It has flood_fill.",
    `${FILLER}no food left\n${FILLER}`,
  );
  const before = await loadQueueView(turn, SECOND);

  const claims = [
    { quote: "Hunger kills it", evidence: "no food left", basis: "record" },
    { quote: "It is slow", evidence: "took an hour", basis: "record" },
  ];
  const defects = [{ kind: "ungrounded", quote: "It is slow", why: "Nothing shows it." }];
  const { model } = await standIn(() => JSON.stringify({ claims, reason: "", defects }));
  const settings = { ...model, price: { input: 1, output: 1 } };
  const recipe = await saveRecipe(newRecipeSchema.parse({ name: "judge", kind: "judge", settings }));
  await finish(await startJudge(judgeRequestSchema.parse({ selection: {}, recipeId: recipe.id }), "command"));

  const open = await loadTurnView(turn);
  expect(citedLines(open)).toEqual(["3001 «no food left»"]);
  expect(citations(open).slice(0, 2)).toEqual([["judge 6:3001"], []]);

  await judge(turn.trajectoryId, 6, "approve");
  await saveSecondShare(1);
  const update = await advanceQueue(advanceSchema.parse({ queue: SECOND, at: turn, count: 5 }), "ben");
  expect(JSON.stringify(update.views.find(({ turnIndex }) => turnIndex === 6))).toBe(JSON.stringify(before));
  expect(citations(before)).toEqual([[], [], []]);

  await expect(requireNotReadingBlind(turn, "ben")).rejects.toThrow("second opinion");
  await requireNotReadingBlind(turn, "ana");
  await advanceQueue(
    advanceSchema.parse({ queue: { ...SECOND, order: "trajectory" }, at: turn, count: 1 }),
    "ben",
  );
  await requireNotReadingBlind(turn, "ben");
});
