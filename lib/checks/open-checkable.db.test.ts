import { expect, test } from "vitest";
import { steps, textRun, type Step } from "../../tests/support/runs";
import { change, finish, giveRewrite, importRun, importTree } from "../../tests/support/stages";
import { db } from "../platform/db/client";
import { loadReviews } from "../review/current-rewrites";
import { checkDraft } from "./check-rewrite";
import { loadCheckable } from "./load-checkable";
import { openCheckable } from "./open-checkable";
import { startRecheck } from "./recheck";

const STOCK = "The snake may starve unless it seeks food early, because the board is sparse.";
const draft = (obs: string, thought = STOCK) => ({ obs, thought, act: "Read the next part." });
const checksOf = async (trajectoryId: string, turnIndex: number, obs: string) =>
  (await checkDraft({ trajectoryId, turnIndex }, draft(obs))).map(({ check }) => check);

test("a draft gets the findings that its saved text gets, from turns however far away", async () => {
  const turns: Step[] = steps(320);
  turns[2] = { command: "cat a.py", output: "early_name" };
  turns[310] = { command: "cat b.py", output: "late_name" };
  const turn = { trajectoryId: await importRun(textRun(turns)), turnIndex: 200 };
  const text = draft("It holds early_name, late_name and never_named.");
  await checkDraft(turn, text);
  for (const earlier of [5, 105])
    await giveRewrite(turn.trajectoryId, earlier, undefined, { thought: STOCK });

  const findings = await checkDraft(turn, text);
  expect(findings.map(({ message }) => message)).toEqual([
    "The name never_named is in nothing that the agent had seen.",
    "“late_name” first appears later, in the result of turn 311.",
    "[Thought] is stock wording, which earlier turns of this trajectory have too.",
  ]);
  await change(turn, { kind: "edit", replaces: null, text });
  await finish(await startRecheck("command"));
  expect((await loadReviews(turn.trajectoryId)).get(200).rewrite.findings).toMatchObject(findings);
});

test("the transcript is read once, and the wordings follow edits, undos and refused edits", async () => {
  const trajectoryId = await importRun(textRun(steps(4)));
  const turn = { trajectoryId, turnIndex: 2 };
  const { transcript } = await openCheckable(trajectoryId);
  const expectCurrent = async () => {
    const opened = await openCheckable(trajectoryId);
    const { wordings, row } = await loadCheckable(trajectoryId);
    expect(opened.transcript).toBe(transcript);
    expect([opened.wordings, opened.row]).toEqual([wordings, row]);
  };
  await change(turn, { kind: "edit", replaces: null, text: draft("Fine.") });
  await expectCurrent();
  await expect(change(turn, { kind: "edit", replaces: 7, text: draft("Fine.", "Else.") })).rejects.toThrow();
  await expectCurrent();
  await change(turn, { kind: "restore", replaces: 1, version: null });
  await expectCurrent();
});

test("it follows a log that grows, a check that is switched off, and a deletion", async () => {
  const turns = [...steps(4).slice(0, 3), { command: "cat b.py", output: "late_name" }, ...steps(2)];
  const unfinished = (count: number) => ({ ...textRun(turns.slice(0, count)), info: {} });
  const id = await importRun(unfinished(3));
  expect(await checksOf(id, 2, "It holds late_name.")).toEqual(["ungrounded"]);
  expect(await importTree({ "run.traj.json": unfinished(5) })).toMatchObject({ grown: 1 });
  expect(await checksOf(id, 2, "It holds late_name.")).toEqual(["hindsight"]);
  await finish(await startRecheck("command", { name: "hindsight", isOn: false }));
  expect(await checksOf(id, 2, "It holds late_name.")).toEqual([]);
  await db().trajectory.deleteMany();
  await expect(openCheckable(id)).rejects.toThrow("There is no trajectory");
});

test("it follows reasoning that an earlier part of the log brings later", async () => {
  const unfinished = (count: number) => ({ ...textRun(steps(5).slice(0, count)), info: {} });
  const id = await importRun(unfinished(4));
  await openCheckable(id);
  const part = unfinished(2);
  Object.assign(part.messages.at(-2), { reasoning_content: "The bounds are unguarded." });
  await importTree({ "part.traj.json": part });
  expect((await openCheckable(id)).transcript.turns[1].thought).toContain("unguarded");
});
