import { stringify } from "yaml";
import { FilmroomError } from "../../platform/errors";
import { getRun, type TrainingRun } from "../../training/read-runs";
import { chooseGame } from "./arenas";
import { playersOf, type Player } from "./players";
import { ownPrompts, type Playable, type Prompts } from "./prompts/own-prompts";
import { withOutputCut } from "./prompts/templates";
import { trainedPrompts, type TrainedPrompts } from "./prompts/trained-prompts";
import type { PlayRequest } from "./request";

const REPLY_TOKENS = 4096;
/** A hosted model's thinking counts against it. */
const HOSTED_REPLY_TOKENS = 8192;
const OUTPUT_CHARACTERS = 10_000;
const CHARACTERS_PER_TOKEN = 3;

const HEADER = `# With CodeClash's Python, and VLLM_API_KEY set: python play.py THIS_FILE logs
# Or without its guards, and with that key in HOSTED_VLLM_API_KEY: codeclash run THIS_FILE -o logs
`;

export interface PlayConfig {
  /** YAML. It holds no key, since CodeClash copies it into its logs and the players' containers. */
  config: string;
  /** Which prompts and limits it has, in sentences. */
  notes: string[];
}

/** `servedTokens` is what the servers say that they read. Without it, the run's serve command is taken at its word. */
export async function codeClashConfig(request: PlayRequest, servedTokens?: number): Promise<PlayConfig> {
  const run = await getRun(request.runId);
  const { protocol, ...result } = playableResult(run);
  const game = chooseGame(request);
  const trained = await trainedPrompts(run, protocol, game);
  const prompts = trained ?? ownPrompts(protocol);
  const limits = fitLimits(servedTokens ?? result.servedTokens, prompts, request.replyTokens);
  const [student, opponent] = playersOf(run, request);
  // Only the student learned to answer these prompts in another form than they ask for.
  const opponentProtocol = opponent.model === student.model ? protocol : prompts.asksFor;

  const entry = (player: Player, form: Playable) => ({
    name: player.name,
    agent: "mini",
    config: {
      agent: {
        system_template: prompts.system,
        instance_template: prompts.task,
        step_limit: prompts.stepLimit,
        cost_limit: request.costLimit,
      },
      model: {
        ...modelSettings(player, request, limits),
        observation_template: withOutputCut(prompts.observation, limits.output),
        format_error_template:
          (form === prompts.asksFor && prompts.formatError) || ownPrompts(form).formatError,
        ...(form !== "tool-calls" && {
          model_class: "litellm_textbased",
          action_regex: `\`\`\`${form}\\s*\\n(.*?)\\n\`\`\``,
        }),
      },
    },
  });
  const config = {
    tournament: { rounds: request.rounds },
    // Any `args` would replace all of the arena's own.
    game: { name: game.name, sims_per_round: game.games },
    players: [entry(student, protocol), entry(opponent, opponentProtocol)],
    prompts: {},
    ...(prompts.tools && { filmroom: { tools: prompts.tools } }),
  };
  // Python reads YAML 1.1, in which a bare `no` or `on` is not text.
  const yaml = stringify(config, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false });
  return {
    config: HEADER + yaml,
    notes: [
      describePrompts(game.name, trained),
      ...(opponentProtocol === protocol
        ? []
        : [
            "The student's commands were converted for training, so its opponent answers in the form that those prompts ask for.",
          ]),
      describeLimits(limits),
    ],
  };
}

function playableResult({ result }: TrainingRun): { protocol: Playable; servedTokens: number } {
  if (!result) throw new FilmroomError("conflict", "This training run has no adapter yet.");
  if (result.protocol !== "other") return { protocol: result.protocol, servedTokens: result.servedTokens };
  throw new FilmroomError(
    "conflict",
    "This adapter learned a form of command that CodeClash's agent cannot read. Train it again with its shell commands fenced.",
  );
}

interface Limits {
  served: number;
  reply: number;
  /** In characters. */
  output: number;
}

/** A reply may take a quarter of the context, and one command's output about an eighth. */
function fitLimits(served: number, { system, task }: Prompts, replyTokens?: number): Limits {
  const reply = replyTokens ?? Math.min(REPLY_TOKENS, Math.floor(served / 4));
  const opening = Math.ceil((system.length + task.length) / CHARACTERS_PER_TOKEN);
  if (opening + reply >= served)
    throw new FilmroomError(
      "conflict",
      `The server reads ${served} tokens, too few for a task of about ${opening} and a reply of ${reply}. Serve more, or lower the reply limit.`,
    );
  return {
    served,
    reply,
    output: Math.min(OUTPUT_CHARACTERS, Math.floor(served / 8) * CHARACTERS_PER_TOKEN),
  };
}

function modelSettings({ model, address }: Player, request: PlayRequest, { served, reply }: Limits): object {
  // Current hosted models refuse any temperature but their own.
  if (!address)
    return { model_name: model, model_kwargs: { max_tokens: request.replyTokens ?? HOSTED_REPLY_TOKENS } };
  return {
    // Not `openai/`, which would send OPENAI_API_KEY to whatever address was given.
    model_name: `hosted_vllm/${model}`,
    model_kwargs: {
      api_base: address,
      temperature: request.temperature,
      max_tokens: reply,
      // For `codeclash run` without play.py, where an overflow would end the tournament, and LiteLLM would send
      // every server the student's key. Another server may not be vLLM, or may read less, and would refuse the cut.
      ...(address === request.address
        ? { extra_body: { truncate_prompt_tokens: served - reply } }
        : { api_key: "none" }),
    },
    cost_tracking: "ignore_errors",
  };
}

function describePrompts(arena: string, trained: TrainedPrompts | null): string {
  if (!trained)
    return `Both players get Filmroom's own prompts, since the student was trained on no ${arena} round.`;
  const observations = trained.hasItsObservation
    ? ""
    : " Output is shown in Filmroom's own format, since those rounds kept no template that it can use.";
  return `Both players get the prompts of the ${arena} rounds that the student was trained on.${observations}`;
}

function describeLimits({ served, reply, output }: Limits): string {
  const [context, replies, outputs] = [served, reply, output].map((count) => count.toLocaleString("en-US"));
  return `For a context of ${context} tokens, replies end at ${replies} tokens, and output is cut to about ${outputs} characters. A player that fills the context ends its edit there.`;
}
