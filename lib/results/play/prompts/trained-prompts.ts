import { z } from "zod";
import { commandConversion } from "../../../datasets/export/convert-commands";
import { getDataset } from "../../../datasets/read-datasets";
import { readSamples } from "../../../datasets/samples/read-samples";
import type { Sample } from "../../../datasets/samples/sample";
import { nameOf } from "../../../datasets/samples/tool-schemas";
import { unpackSource } from "../../../import/store/source-record";
import { db } from "../../../platform/db/client";
import { optional, parseIfJsonText } from "../../../platform/json";
import { Masker } from "../../../platform/secrets/masker";
import { secretSchema } from "../../../platform/secrets/secret";
import type { TrainingRun } from "../../../training/read-runs";
import { commandSchema, messageSchema } from "../../../trajectory/model/turn";
import { ownPrompts, type Playable, type Prompts } from "./own-prompts";
import { harmlessTemplate, templateOf, type Blank } from "./templates";

export interface TrainedPrompts extends Prompts {
  /** False if its source kept no observation template that can be used, so that Filmroom's own stands in. */
  hasItsObservation: boolean;
}

/** The prompts of the run's training rows from this arena. Null if it had none. */
export async function trainedPrompts(
  run: TrainingRun,
  protocol: Playable,
  game: { name: string; games: number },
): Promise<TrainedPrompts | null> {
  const frozen = await typicalSample(run.dataset.id, game.name);
  if (!frozen) return null;
  const [{ settings }, source] = await Promise.all([
    getDataset({ id: run.dataset.id }),
    loadSource(frozen.trajectory),
  ]);
  const { system, task, tools } = commandConversion(run.commands).convert(frozen);
  const text = new Masker(source.secrets).mask({ system, task, tools, ...source.texts });
  const own = ownPrompts(protocol);
  const asksFor = settings.systemPrompt ? protocol : (source.protocol ?? protocol);
  const blanks = blanksOf(source, game.games);
  const observation = harmlessTemplate(text.observation, "observation");
  return {
    system: text.system === null ? own.system : templateOf(text.system, blanks),
    task: templateOf(text.task, blanks),
    observation: observation ?? stepNoteOf(text.firstResult) + own.observation,
    hasItsObservation: observation !== undefined,
    formatError: asksFor === source.protocol ? harmlessTemplate(text.formatError, "formatError") : undefined,
    tools: protocol === "tool-calls" ? bashToolIn(text.tools) : undefined,
    stepLimit: source.stepLimit ?? own.stepLimit,
    asksFor,
  };
}

/** A training sample with the system prompt that most of the dataset's trajectories from this arena have. */
async function typicalSample(datasetId: string, arena: string): Promise<Sample | null> {
  const groups = await db().$queryRaw<{ ids: string[] }[]>`
    SELECT array_agg(t.id) AS ids FROM "Trajectory" t JOIN "TrajectoryText" x ON x."trajectoryId" = t.id
    WHERE lower(t.arena) = lower(${arena}) AND EXISTS (
      SELECT FROM "DatasetTurn" d WHERE d."datasetId" = ${datasetId} AND d."trajectoryId" = t.id
        AND d.exclusion IS NULL AND d.dropped IS NULL)
    GROUP BY md5(x.system) ORDER BY count(*) DESC, min(t.position)`;
  if (groups.length === 0) return null;
  const ranks = new Map(groups.flatMap(({ ids }, rank) => ids.map((id) => [id, rank] as const)));
  // The commonest may all be on the validation side.
  let best: { sample: Sample; rank: number } | undefined;
  for await (const sample of readSamples(datasetId, "train")) {
    const rank = ranks.get(sample.trajectory) ?? Infinity;
    if (rank === 0) return sample;
    if (rank < (best?.rank ?? Infinity)) best = { sample, rank };
  }
  return best?.sample ?? null;
}

const templatesSchema = optional(
  z.object({
    observation_template: optional(z.string()),
    action_observation_template: optional(z.string()),
    format_error_template: optional(z.string()),
  }),
);
/** Version 1 of mini-swe-agent keeps its templates with the agent, and version 2 with the model. */
const settingsSchema = z.object({ agent: templatesSchema, model: templatesSchema });
const runSchema = z.object({ info: z.object({ config: settingsSchema }) });
const metadataSchema = z.object({
  config: z.object({ players: z.array(z.object({ name: z.string(), config: optional(settingsSchema) })) }),
});

async function loadSource(id: string) {
  const sources = { select: { gzip: true }, orderBy: { contentHash: "asc" }, take: 1 } as const;
  const { player, round, stepLimit, tournament, turns, text, ...row } =
    await db().trajectory.findUniqueOrThrow({
      where: { id },
      include: {
        sources,
        text: { select: { secrets: true } },
        tournament: { include: { sources } },
        turns: { orderBy: { index: "asc" }, take: 5 },
      },
    });
  const [run, metadata] = [row.sources[0], tournament?.sources[0]].map(
    (one) => one && unpackSource(one.gzip).document,
  );
  const settings = [
    runSchema.safeParse(run).data?.info.config,
    metadataSchema.safeParse(metadata).data?.config.players.find(({ name }) => name === player)?.config,
  ].flatMap((config) => [config?.model, config?.agent]);
  const stored = (name: keyof NonNullable<(typeof settings)[number]>) =>
    settings.find((one) => one?.[name])?.[name];
  const form = turns.flatMap(({ commands }) => z.array(commandSchema).parse(commands))[0]?.form;
  const fence = form?.kind === "block" ? /^```(bash|mswea_bash_command)\s/.exec(form.block)?.[1] : undefined;
  const results = turns.slice(1).flatMap(({ observation }) => z.array(messageSchema).parse(observation));
  return {
    ...{ player, round, stepLimit },
    rounds: tournament?.plannedRounds,
    games: tournament?.gamesPerRound,
    protocol: form?.kind === "call" ? ("tool-calls" as const) : (fence as Playable | undefined),
    secrets: z.array(secretSchema).parse(text?.secrets ?? []),
    texts: {
      observation: stored("observation_template") ?? stored("action_observation_template"),
      formatError: stored("format_error_template"),
      firstResult: results.find((message) => STEP_NOTE.test(message.text))?.text ?? "",
    },
  };
}

/** What a prompt said of its own tournament, which must be true of the new one. */
function blanksOf(source: Awaited<ReturnType<typeof loadSource>>, games: number): Blank[] {
  const [round, rounds] = [source.round ?? "\\d+", source.rounds ?? "\\d+"];
  const player = source.player?.replace(/[^\w]/g, "\\$&");
  const patterns = {
    round: `(?<=\\bround )${round}\\b`,
    rounds: `(?<=\\bround \\d{1,6} of )${rounds}\\b|\\b${rounds}(?= rounds\\b)`,
    // A name may be an ordinary word too.
    player_id: player && `(?<=[(\`"']|\\bplayer )${player}(?![\\w-])`,
    cost_limit: "\\b\\d{1,4}\\.\\d{1,2}(?= dollar)",
    [games]: source.games && `\\b${source.games}(?= (games|simulations)\\b)`,
  };
  return Object.entries(patterns).flatMap(([expression, pattern]): Blank[] =>
    pattern ? [[new RegExp(pattern, "i"), expression]] : [],
  );
}

const STEP_NOTE = /^<limit_note>.{1,300}<\/limit_note>\n/;

/** The line that tells the agent its step and its spending, made from one that it was shown. */
function stepNoteOf(result: string): string {
  const dollars = (name: string): string => `'%.2f'|format(${name})`;
  const note = STEP_NOTE.exec(result)?.[0].trimEnd();
  if (!note) return "";
  const blanks: Blank[] = [
    [/(?<=step )\d+/i, "n_model_calls"],
    [/\d+\.\d+/, dollars("model_cost")],
    [/(?<=\d\.\d+\D+)\d+\.\d+/, dollars("cost_limit")],
  ];
  return `${templateOf(note, blanks)}\n`;
}

/** The agent runs no other tool. The result is ASCII with no `!`, so that nothing reads it as more than text. */
function bashToolIn(tools: string | null): string | undefined {
  const bash = [parseIfJsonText(tools)].flat().filter((tool) => nameOf(tool) === "bash");
  if (bash.length === 0) return undefined;
  return JSON.stringify(bash).replace(
    /[^ "-~]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
