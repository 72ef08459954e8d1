import fc from "fast-check";
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { SOUND } from "../../tests/support/checks";
import { steps, textRun } from "../../tests/support/runs";
import { change, finish, giveRewrite, importRun, judge, rewrite, standIn } from "../../tests/support/stages";
import { dismissGroup, listGroups } from "../checks/finding-groups";
import { judgeRequestSchema, startJudge } from "../checks/judge/start-judge";
import { startRecheck } from "../checks/recheck";
import { reportChecks } from "../checks/report-checks";
import { markDistinct, retireCopy } from "../import/store/duplicates";
import { db } from "../platform/db/client";
import { FilmroomError } from "../platform/errors";
import { newRecipeSchema, saveRecipe } from "../recipes/recipes";
import { giveBulkVerdict } from "../review/verdicts/bulk-verdict";
import { retractVerdict } from "../review/verdicts/retract-verdict";
import { changeTurns, miscountedTrajectories, recount } from "./change-turns";

const TURNS = 4;
const OBSERVATIONS = [undefined, "It scored 501.", "It scored 502 and 503, in other_name.", "```"];
const FAULT = {
  claims: [],
  defects: [{ kind: "superficial", quote: "may hit walls", why: "It fits any step." }],
};

/** What the Findings page should show for some trajectories, counted from the rows themselves. */
async function recounted(ids: string[]) {
  const rewrites = await db().rewrite.findMany({
    where: { trajectoryId: { in: ids } },
    include: {
      findings: true,
      judgement: true,
      call: { include: { recipe: true } },
      turn: { include: { state: true, trajectory: true } },
    },
  });
  const counts: Record<string, number> = {};
  const count = (names: string[]) =>
    new Set(names).forEach((name) => (counts[name] = (counts[name] ?? 0) + 1));
  for (const { findings, judgement, call, origin, version, turn } of rewrites) {
    const writer = call ? `${call.recipe.name} v${call.recipe.version}` : origin;
    count([`${writer} tried by protocol`, ...findings.map(({ check }) => `${writer} hit by ${check}`)]);
    if (judgement?.answers) count([`${writer} tried by judge`]);
    if (turn.state.version === version && turn.state.status === "pending" && !turn.trajectory.excludedBy)
      count(findings.map(({ wording, dismissedBy }) => `${dismissedBy ? "dismissed" : "open"}: ${wording}`));
  }
  return counts;
}

async function reported(ids: string[]) {
  const { writers, checks } = await reportChecks({ ids });
  const rates = checks.flatMap(({ name, hitRates }) =>
    hitRates.flatMap(({ count, of }, at) => [
      [`${writers[at]} hit by ${name}`, count],
      [`${writers[at]} tried by ${name}`, ["protocol", "judge"].includes(name) ? of : 0],
    ]),
  );
  const groups = (await listGroups({ ids })).flatMap(({ wording, turns, dismissed }) => [
    [`open: ${wording}`, turns],
    [`dismissed: ${wording}`, dismissed],
  ]);
  return Object.fromEntries([...rates, ...groups].filter(([, count]) => count !== 0));
}

test("the tallies match a recount after every one of a random sequence of operations", async () => {
  const ids: string[] = [];
  for (const more of [0, 1, 2]) ids.push(await importRun(textRun(steps(TURNS), { task: `Task ${more}` })));
  expect(new Set(ids).size).toBe(3);
  const writer = await standIn();
  const answers = [JSON.stringify(FAULT), JSON.stringify({ claims: [], defects: [] }), "No JSON."];
  let answer = answers[0];
  const { model } = await standIn(() => answer);
  const recipe = await saveRecipe(newRecipeSchema.parse({ name: "judge", kind: "judge", settings: model }));
  const verdicts: string[] = [];
  const versionOf = async (where) => (await db().turnState.findFirstOrThrow({ where })).version;
  const groupAt = async (pick) => (await listGroups({})).at(-1 - (pick % 2));

  const operations = {
    write: ({ trajectoryId, turnIndex }, pick) => giveRewrite(trajectoryId, turnIndex, OBSERVATIONS[pick]),
    regenerate: ({ trajectoryId }) =>
      rewrite({ model: writer.model, selection: { ids: [trajectoryId] }, turns: "flagged" }),
    edit: async (turn, pick) => {
      const text = { ...SOUND, obs: OBSERVATIONS[pick % 3] ?? SOUND.obs };
      await change(turn, { kind: "edit", replaces: await versionOf(turn), text });
    },
    restore: async (turn) => change(turn, { kind: "restore", replaces: await versionOf(turn), version: 1 }),
    verdict: async ({ trajectoryId, turnIndex }, pick) =>
      verdicts.push(await judge(trajectoryId, turnIndex, pick % 2 ? "approve" : "other")),
    verdictUndone: async (turn) => {
      const of = await judge(turn.trajectoryId, turn.turnIndex, "bad-action");
      expect(await miscountedTrajectories()).toEqual([]);
      await change(turn, { kind: "retract", of });
    },
    bulkVerdict: async ({ trajectoryId }) => {
      const [requestId, selection] = [randomUUID(), { ids: [trajectoryId] }];
      await giveBulkVerdict(
        { selection, verdict: { decision: "approve" }, withFlagged: true, requestId },
        "ana",
      );
      verdicts.push(requestId);
    },
    retract: () => retractVerdict(verdicts.pop() ?? randomUUID(), "ana"),
    dismiss: async (_, pick) => {
      const group = await groupAt(pick);
      if (group) await dismissGroup({}, group, group.turns > 0 ? "ana" : null);
    },
    exclude: (turn, pick) => change(turn, { kind: "exclude", isExcluded: pick === 0 }),
    switchCheck: async () => {
      for (const isOn of [false, true]) {
        await finish(await startRecheck("command", { name: "ungrounded", isOn }));
        expect(await miscountedTrajectories()).toEqual([]);
      }
    },
    askJudge: async ({ trajectoryId }, pick) => {
      answer = answers[pick % 3];
      const request = { selection: { ids: [trajectoryId] }, recipeId: recipe.id, limit: 2 };
      await finish(await startJudge(judgeRequestSchema.parse(request), "command"));
    },
    merge: async ({ trajectoryId }) => {
      await retireCopy(trajectoryId, ids[(ids.indexOf(trajectoryId) + 1) % ids.length]);
      await markDistinct(trajectoryId);
    },
  };

  for (const [at, id] of ids.entries())
    for (let turn = 1; turn < TURNS; turn++) await giveRewrite(id, turn, OBSERVATIONS[(at + turn) % 4]);
  const step = fc.record({
    name: fc.constantFrom(...Object.keys(operations)),
    trajectoryId: fc.constantFrom(...ids),
    turnIndex: fc.integer({ min: 1, max: TURNS }),
    pick: fc.nat(3),
  });
  const [done, seen] = [new Set<string>(), new Set<string>()];
  for (const { name, pick, ...turn } of fc.sample(step, { seed: 26, numRuns: 90, unbiased: true })) {
    try {
      await operations[name](turn, pick);
      done.add(name);
    } catch (error) {
      // Such as an approval of a rewrite that has an error.
      if (!(error instanceof FilmroomError)) throw error;
    }
    expect(await miscountedTrajectories(), name).toEqual([]);
    const expected = await recounted(ids.slice(pick % 2));
    expect(await reported(ids.slice(pick % 2)), name).toEqual(expected);
    for (const key of Object.keys(expected)) seen.add(key);
  }
  expect([...done].sort()).toEqual(Object.keys(operations).sort());
  for (const kind of ["dismissed: ", "hit by judge", "test v", "person hit by"])
    expect([...seen].join("\n")).toContain(kind);
}, 120_000);

test.each([
  ["wrong", () => db().findingTally.updateMany({ data: { turns: 7 } })],
  ["missing", () => db().rewriteTally.deleteMany({ where: { check: "ungrounded" } })],
  ["left over", () => db().finding.deleteMany()],
])("a tally that is %s is noticed, and the next change mends it", async (_, spoil) => {
  const trajectoryId = await importRun(textRun(steps(2)));
  await giveRewrite(trajectoryId, 1, OBSERVATIONS[1]);
  await spoil();
  expect(await miscountedTrajectories()).toEqual([{ trajectoryId }]);
  await changeTurns(trajectoryId, () => Promise.resolve());
  expect(await miscountedTrajectories()).toEqual([]);
  expect(await reported([trajectoryId])).toEqual(await recounted([trajectoryId]));
});

test("recounting a trajectory reads only its own turns, though the planner still thinks that none are pending", async () => {
  const ids: string[] = [];
  for (let run = 0; run < 30; run++) ids.push(await importRun(textRun(steps(30), { task: `Task ${run}.` })));
  const turnsRead = await db().$transaction(async (tx) => {
    const read = async () =>
      (
        await tx.$queryRaw`SELECT (seq_tup_read + idx_tup_fetch)::int AS count FROM pg_stat_xact_user_tables WHERE relname = 'TurnState'`
      )[0].count;
    await tx.$executeRaw`ANALYZE "TurnState", "Trajectory"`;
    await tx.$executeRaw`UPDATE "TurnState" SET status = 'pending'`;
    // As it is anyway once the table is large.
    await tx.$executeRaw`SET LOCAL enable_seqscan = off`;
    const before = await read();
    await recount(tx, [ids[0]]);
    return (await read()) - before;
  });
  expect(turnsRead).toBeGreaterThanOrEqual(30);
  expect(turnsRead).toBeLessThan(100);
});
