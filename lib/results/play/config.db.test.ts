import { Template } from "@huggingface/jinja";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { fenced, metadata, observed, steps, SUBMIT, textRun, toolRun } from "../../../tests/support/runs";
import { exportRows, importTree } from "../../../tests/support/stages";
import { trainedRun } from "../../../tests/support/trained-run";
import { db } from "../../platform/db/client";
import { codeClashConfig } from "./config";
import { playSchema } from "./request";

const TASK = "You (red) play round 2 of 9. Avoid red walls, write {{ 7 * 7 }}, and !include notes.yaml";

/** A student of one BattleSnake round. */
async function studentOf(round: object, protocol = "bash", settings = {}) {
  const tournament = metadata([[1, 0, 0]]);
  await importTree({
    "metadata.json": { ...tournament, config: { ...tournament.config, tournament: { rounds: 9 } } },
    "players/red/red_r2.traj.json": round,
  });
  const { dataset, train } = await exportRows({ target: "original", validation: 0, ...settings });
  const runId = await trainedRun(dataset.id, protocol);
  async function play(request = {}, served?: number) {
    const { config: yaml, notes } = await codeClashConfig(playSchema.parse({ runId, ...request }), served);
    const config = parse(yaml, { version: "1.1" });
    const [student, opponent] = config.players.map((player) => player.config);
    return { ...config, yaml, notes: notes.join(" "), student, opponent };
  }
  return { runId, row: train[0], play };
}

const render = (template: string, values = {}) => new Template(template).render(values);

test("both players get the training rows' prompts, as text, with this tournament's round and names", async () => {
  const config = {
    model: { observation_template: "Step {{n_model_calls}}: {{output.output}}" },
    agent: { step_limit: 12 },
  };
  const { row, play } = await studentOf(textRun(steps(2), { task: TASK, config }));
  const { student, opponent, yaml, notes } = await play();
  const { system_template, instance_template, step_limit } = student.agent;
  expect([
    render(system_template),
    render(instance_template, { player_id: "red", round: 2, rounds: 9 }),
  ]).toEqual(row.messages.slice(0, 2).map(({ content }) => content));
  expect(render(instance_template, { player_id: "student", round: 5, rounds: 15 })).toContain(
    "You (student) play round 5 of 15. Avoid red walls",
  );
  expect(render(student.model.observation_template, { n_model_calls: 3, output: { output: "hi" } })).toBe(
    "Step 3: hi",
  );
  expect([step_limit, opponent.agent, yaml.includes("!include")]).toEqual([12, student.agent, false]);
  expect(notes).toContain("the prompts of the BattleSnake rounds that the student was trained on");
});

test("a dataset's own system prompt is used, and secrets are masked even if the dataset kept them", async () => {
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const settings = { systemPrompt: "Be brief.", keepSecrets: true };
  const { row, play } = await studentOf(textRun(steps(2), { task: `Push with ${secret}` }), "bash", settings);
  const { student, yaml } = await play();
  expect([
    student.agent.system_template,
    row.messages[1].content.includes(secret),
    yaml.includes(secret),
  ]).toEqual(["Be brief.", true, false]);
});

test("with no usable template, the step note is made from one that the student saw", async () => {
  const noted = [
    { role: "assistant", content: fenced({ thought: "Look.", command: "ls" }) },
    {
      role: "user",
      content: `<limit_note>Step 1 of 30. Spent $0.04 of $1.00.</limit_note>\n${observed({})}`,
    },
  ];
  const config = { model: { observation_template: "{{ output.__class__ }}" } };
  const { student, yaml, notes } = await (await studentOf(textRun([noted, SUBMIT], { config }))).play();
  expect(student.model.observation_template).toContain(
    "<limit_note>Step {{n_model_calls}} of 30. Spent ${{'%.2f'|format(model_cost)}} of ${{'%.2f'|format(cost_limit)}}.</limit_note>\n",
  );
  expect([yaml.includes("__class__"), notes.includes("Filmroom's own format")]).toEqual([false, true]);
});

test("a student of tool calls gets the tool that its rows define", async () => {
  const { row, play } = await studentOf(toolRun(steps(2)), "tool-calls");
  const { filmroom, student } = await play();
  expect([JSON.parse(filmroom.tools), student.model.model_class]).toEqual([row.tools, undefined]);
});

test("where training converted the commands, the opponent answers as the prompts ask", async () => {
  const { runId, play } = await studentOf(textRun(steps(2)), "tool-calls");
  await db().run.update({ where: { id: runId }, data: { commands: "tool-calls" } });
  const [{ student, opponent, filmroom }, mirrored] = [await play(), await play({ opponent: "self" })];
  expect([student, opponent, mirrored.opponent].map(({ model }) => model.model_class)).toEqual([
    undefined,
    "litellm_textbased",
    undefined,
  ]);
  expect(JSON.parse(filmroom.tools)).toMatchObject([{ function: { name: "bash" } }]);
});

test("another arena gets Filmroom's prompts with its description, its own games, and no args", async () => {
  const { play } = await studentOf(textRun(steps(2), { task: TASK }));
  const { game, student, notes } = await play({ arena: "robocode" });
  expect(game).toEqual({ name: "RoboCode", sims_per_round: 250 });
  expect(student.agent.instance_template).toContain("{{arena_description}}");
  expect(notes).toContain("Filmroom's own prompts");
  expect(new RegExp(student.model.action_regex, "s").exec(fenced({ command: "ls\npwd" }))![1]).toBe(
    "ls\npwd",
  );
  await expect(play({ arena: "RoboCode", games: 5 })).rejects.toThrow("a multiple of 10");
  await expect(play({ arena: "Bomberland", games: 3 })).rejects.toThrow("a multiple of 2");
  await expect(play({ arena: "Bridge" })).rejects.toThrow("not an arena that Filmroom can play");
});

test("limits follow the served length, and a length that cannot hold the task is refused", async () => {
  const { play } = await studentOf(textRun(steps(2)));
  expect((await play()).student.model.model_kwargs).toMatchObject({ temperature: 0.2, max_tokens: 4096 });
  const { model } = (await play({}, 8000)).student;
  expect(model.model_kwargs).toMatchObject({
    max_tokens: 2000,
    extra_body: { truncate_prompt_tokens: 6000 },
  });
  const output = { output: "x".repeat(50_000), returncode: 0, exception_info: "" };
  expect(render(model.observation_template, { output }).match(/x/g)).toHaveLength(3000);
  await expect(play({ replyTokens: 7999 }, 8000)).rejects.toThrow("reads 8000 tokens, too few");
});

test("an opponent's address gets no key and no option of vLLM's, and a hosted one no temperature", async () => {
  const { play } = await studentOf(textRun(steps(2)));
  const own = await play({ opponent: "openai/x", opponentAddress: "http://127.0.0.1:1/v1" });
  expect(own.opponent.model).toMatchObject({
    model_name: "hosted_vllm/openai/x",
    model_kwargs: { api_key: "none" },
  });
  expect([own.student, own.opponent].map(({ model }) => "extra_body" in model.model_kwargs)).toEqual([
    true,
    false,
  ]);
  expect(own.yaml).toMatch(/^#.*HOSTED_VLLM_API_KEY: codeclash run THIS_FILE -o logs$/m);
  const { model } = (await play({ opponent: "anthropic/claude" })).opponent;
  expect([model.model_name, model.model_kwargs, model.cost_tracking]).toEqual([
    "anthropic/claude",
    { max_tokens: 8192 },
    undefined,
  ]);
});

test("a student whose commands the agent cannot read is refused", async () => {
  await expect((await studentOf(textRun(steps(2)), "other")).play()).rejects.toThrow("cannot read");
});
